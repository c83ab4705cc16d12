// Things that a marked call did which are legal CUDA, but may explain why it failed.
#include <cstring>
#include <optional>
#include <utility>

#include "counters/call_observer.hpp"
#include "model/memory.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {
namespace {

Json describePlace(Site site) {
    const SourceLine place = sourceLines({site}).front();
    return {{"file", place.file}, {"line", place.line}};
}

// The harness still needs the arrays that it has passed.
class FreedArrays final : public CallObserver {
public:
    explicit FreedArrays(const MarkedArrays& arrays) : arrays_(arrays) {}

    void resetting(int /*device*/) override { wasReset_ = true; }

    void describe(Json& report) override {
        for (size_t i = 0; i < arrays_.size(); ++i) {
            const Region* region = memory().find(arrays_[i].data);
            if (region == nullptr || region->isLive()) continue;
            report["freed_array"] = {{"argument", i},
                                     {"by_reset", wasReset_},
                                     {"place", describePlace(region->freedAt)}};
            return;
        }
    }

private:
    const MarkedArrays& arrays_;
    bool wasReset_ = false;
};

class EarlyReturns final : public CallObserver {
public:
    void launchBegan(const Running& running) override {
        blockThreads_ = volumeOf(running.grid->threads);
    }

    void reachedBarrier(Site site) override {
        ++arrivals_;
        barrier_ = site;
    }

    void barrierPassed() override {
        const uint64_t arrivals = std::exchange(arrivals_, 0);
        if (arrivals > 0 && arrivals < blockThreads_ && !first_)
            first_ = {barrier_, blockThreads_ - arrivals, blockThreads_};
    }

    void describe(Json& report) override {
        if (!first_) return;
        report["early_return"] = {{"barrier", describePlace(first_->barrier)},
                                  {"absent_threads", first_->absent},
                                  {"block_threads", first_->threads}};
    }

private:
    struct Absence {
        Site barrier;
        uint64_t absent;
        uint64_t threads;
    };

    uint64_t blockThreads_ = 0;
    uint64_t arrivals_ = 0;
    Site barrier_ = nullptr;
    std::optional<Absence> first_;
};

// Reports the last two stores to one element, and the value that it held between them.
class LastStores final : public CallObserver {
public:
    LastStores(const char* element, size_t bytes) : element_(element), bytes_(bytes) {}

    bool needsEveryAccess() const override { return true; }

    void accessed(const Access& access, Region* region) override {
        const bool coversIt =
            access.address <= element_ && element_ < access.address + access.bytes;
        if (!access.writes() || !coversIt || region == nullptr || !region->isLive()) return;
        // An atomic adds to a total, which may pass through the right value by chance.
        earlier_ = std::exchange(last_, access.kind == Access::Kind::Write ? access.site : nullptr);
        std::memcpy(&overwrittenBits_, element_, bytes_);
    }

    void describe(Json& report) override {
        if (earlier_ == nullptr || last_ == nullptr) return;
        report["overwrite"] = {{"bits", overwrittenBits_},
                               {"stored", describePlace(earlier_)},
                               {"overwritten", describePlace(last_)}};
    }

private:
    const char* element_;
    size_t bytes_;
    Site earlier_ = nullptr;
    Site last_ = nullptr;
    uint64_t overwrittenBits_ = 0;
};

}  // namespace

CallObserver* observeFreedArrays(const MarkedArrays& arrays) {
    return new FreedArrays(arrays);
}

CallObserver* observeEarlyReturns() {
    return new EarlyReturns;
}

CallObserver* observeStoresTo(const char* element, size_t bytes) {
    return new LastStores(element, bytes);
}

}  // namespace primer::emulator
