// A NaN is often made and then dropped, as in `x > 0 ? logf(x) : 0`. So it counts only once the
// block stores one in global memory.
#pragma once

#include <array>
#include <cstring>

#include "checker/checks.hpp"

namespace primer::emulator {

// A store has no type, and many integers look like some NaN. So this knows only the NaNs that a
// GPU makes. They start with 0x7fff in a half or a float, 0xfff80000 in a double, and 0xffc00000 in
// a float that was such a double. Any float may end in 0x7fff, so the lower half of a word counts
// only if the block has had a 16-bit NaN.
inline bool holdsMadeNan(const char* value, size_t bytes, bool hasNarrowNans) {
    for (size_t at = 0; at + 2 <= bytes; at += 4) {
        uint32_t word = 0;
        std::memcpy(&word, value + at, std::min<size_t>(bytes - at, 4));
        if (word >> 16 == 0x7fff || word == 0xffc00000 ||
            ((word & 0xffff) == 0x7fff && (hasNarrowNans || bytes == 2)) ||
            (at % 8 == 4 && word << 1 == 0xfff00000))
            return true;
    }
    return false;
}

class FloatWarnings final : public WarpCheck {
public:
    void blockBegan() override {
        if (std::exchange(firstThread_, std::nullopt)) origins_ = {};
        hasNarrowNans_ = false;
    }

    void noticed(const Hazard& hazard) override {
        hasNarrowNans_ |= hazard.kind == Hazard::Kind::NarrowNan;
        if (hazard.kind != Hazard::Kind::MadeNan) return;
        if (!firstThread_) firstThread_ = running_->thread + firstLane(hazard.lanes);
        forEachLane(hazard.lanes, [&](unsigned lane) {
            auto& own = origins_[running_->thread + lane];
            own = {own.first != nullptr ? own.first : hazard.site, hazard.site};
        });
    }

    void accessed(const Request& request) override {
        if (!firstThread_ || request.values == nullptr) return;
        const unsigned first = *firstThread_;
        forEachLane(request.lanes, [&](unsigned lane) {
            const Region* region = request.regionOf(lane);
            const unsigned thread = running_->thread + lane;
            if (region != nullptr && region->space != Space::Shared &&
                holdsMadeNan(request.values + lane * request.valueStride, request.access.bytes,
                             hasNarrowNans_))
                warn(request.accessOf(lane), *region,
                     origins_[thread].first != nullptr ? thread : first);
        });
    }

private:
    void warn(const Access& store, const Region& region, unsigned maker) const {
        const auto [first, last] = origins_[maker];
        if (!faults::isFirst(first)) return;
        Fault fault{FaultId::NanStored,
                    callersFrom(first),
                    {"This line makes a NaN (not a number), as 0 / 0, infinity - infinity, "
                     "infinity / infinity and the root or logarithm of a negative number do.",
                     lineOf(store.site) + ": the kernel then " + faults::describe(store, region) +
                         ", and the value is NaN."},
                    "test the operands first. Before expf, subtract the largest value. Before a "
                    "division or a root, add a small epsilon.",
                    running_->inThread(maker)};
        if (last != first)
            fault.details.push_back(lineOf(last) + ": the thread makes a NaN there too.");
        report(fault);
    }

    std::optional<unsigned> firstThread_;  // of this block, to make a NaN
    bool hasNarrowNans_ = false;
    // Where each has made its first NaN and its last. Which of them is stored is not known.
    std::array<std::pair<Site, Site>, kMaxThreads> origins_{};
};

}  // namespace primer::emulator
