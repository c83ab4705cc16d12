// Arithmetic that quietly loses a value. A NaN is often made and then dropped, as in
// `x > 0 ? logf(x) : 0`, so it counts only once the block stores one in global memory.
#include <array>
#include <cstring>

#include "checker/checks.hpp"
#include "checker/phrases.hpp"
#include "model/fault.hpp"

namespace primer::emulator {
namespace {

// A store has no type, and many integers look like some NaN. So this knows only the NaNs that a
// GPU makes: 0x7fff as a half, 0x7fffffff as a float, and 0xfff8 and then zeros as a double.
bool holdsMadeNan(const char* value, size_t bytes) {
    for (size_t end = std::min<size_t>(bytes, 4); end > 1 && end <= bytes; end += 4) {
        uint16_t top = 0;
        std::memcpy(&top, value + end - 2, sizeof(top));
        if (top == 0x7fff || (end % 8 == 0 && (top & 0x7fff) == 0x7ff8)) return true;
    }
    return false;
}

class FloatWarnings final : public WarpObserver {
public:
    void launchBegan(const Running& current) override { running_ = &current; }

    void blockBegan() override {
        if (firstInBlock_.site != nullptr) firstOfThread_ = {};
        firstInBlock_ = {};
    }

    void noticed(const Hazard& hazard) override {
        if (hazard.kind == Hazard::Kind::HalfOverflow) warnOfOverflow(hazard);
        if (hazard.kind != Hazard::Kind::MadeNan) return;
        forEachLane(hazard.lanes, [&](unsigned lane) {
            Origin& own = firstOfThread_[running_->thread + lane];
            if (own.site == nullptr) own = {hazard.site, running_->thread + lane};
            if (firstInBlock_.site == nullptr) firstInBlock_ = own;
        });
    }

    void accessed(const Request& request) override {
        if (firstInBlock_.site == nullptr || request.values == nullptr || !request.access.writes())
            return;
        forEachLane(request.lanes, [&](unsigned lane) {
            const Region* region = request.regionOf(lane);
            if (region != nullptr && region->space != Space::Shared &&
                holdsMadeNan(request.values + lane * request.valueStride, request.access.bytes))
                warnOfNan(request.accessOf(lane), *region, running_->thread + lane);
        });
    }

private:
    struct Origin {
        Site site;
        unsigned thread;
    };

    void warnOfOverflow(const Hazard& hazard) const {
        if (!faults::isFirst(hazard.site)) return;
        report({FaultId::HalfOverflow,
                callersFrom(hazard.site),
                {"The largest half is 65504, so the result here became infinity."},
                "keep sums and other large values in float, and convert only the final result.",
                running_->inLane(firstLane(hazard.lanes))});
    }

    void warnOfNan(const Access& store, const Region& region, unsigned thread) const {
        const Origin& own = firstOfThread_[thread];
        const Origin& origin = own.site != nullptr ? own : firstInBlock_;
        if (!faults::isFirst(origin.site)) return;
        report({FaultId::NanStored,
                callersFrom(origin.site),
                {"This line makes a NaN (not a number), as 0 / 0, infinity - infinity, infinity / "
                 "infinity and the root or logarithm of a negative number do.",
                 lineOf(store.site) + ": the kernel then " + faults::describe(store, region) +
                     ", and the value is NaN."},
                "test the operands first. Before expf, subtract the largest value. Before a "
                "division or a root, add a small epsilon.",
                running_->inThread(origin.thread)});
    }

    const Running* running_ = nullptr;
    Origin firstInBlock_{};
    std::array<Origin, kMaxThreads> firstOfThread_{};
};

}  // namespace

void addFloatWarnings() {
    addObserver(new FloatWarnings);
}

}  // namespace primer::emulator
