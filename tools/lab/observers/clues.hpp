// Things that a marked call did which are legal CUDA, but may cost marks or explain a failure.
#pragma once

#include <cstring>
#include <utility>

#include "lab/observers/call_observer.hpp"
#include "report/source_lines.hpp"

namespace primer::observers {

inline lab::Place placeAt(Site site) {
    const SourceLine place = sourceLines({site}).front();
    return {place.file, static_cast<size_t>(place.line)};
}

// The harness still needs the arrays that it has passed.
class FreedArrays final : public CallObserver {
public:
    explicit FreedArrays(const MarkedArrays& arrays) : arrays_(arrays) {}

    void resetting(int /*device*/) override { wasReset_ = true; }

    void describe(RunReport& report) override {
        for (size_t i = 0; i < arrays_.size(); ++i) {
            const Region* region = memory().find(arrays_[i].data);
            if (region == nullptr || region->isLive()) continue;
            report.clues.freedArray = {i, wasReset_, placeAt(region->freedAt)};
            return;
        }
    }

private:
    const MarkedArrays& arrays_;
    bool wasReset_ = false;
};

// Finds the barriers that a block passes without some of its threads, which have returned.
class MissedBarriers final : public CallObserver {
public:
    void launchBegan(const Running& current) override {
        blockThreads_ = static_cast<unsigned>(volumeOf(current.grid->threads));
    }

    void reachedBarrier(Lanes lanes, Site site) override {
        arrivals_ += countLanes(lanes);
        barrier_ = site;
    }

    void barrierPassed(uint32_t /*warps*/) override {
        const unsigned arrivals = std::exchange(arrivals_, 0);
        if (isInLibraryKernel || arrivals == 0 || arrivals >= blockThreads_) return;
        if (missed_++ == 0) first_ = {placeAt(barrier_), blockThreads_ - arrivals, blockThreads_};
    }

    void describe(RunReport& report) override { report.clues.earlyReturn = first_; }

private:
    unsigned blockThreads_ = 0;
    unsigned arrivals_ = 0;  // at the next barrier
    Site barrier_ = nullptr;
    double& missed_ = counters["missed_barriers"];
    std::optional<lab::Clues::EarlyReturn> first_;
};

// Reports the last two stores to one element, and the value that it held between them.
class LastStores final : public CallObserver {
public:
    LastStores(const char* element, size_t bytes) : element_(element), bytes_(bytes) {}

    void accessed(const Request& request) override {
        const Access& access = request.access;
        if (!access.writes()) return;
        forEachLane(request.lanes, [&](unsigned lane) {
            const char* address = request.addresses[lane];
            const Region* region = request.regionOf(lane);
            const bool coversIt = address <= element_ && element_ < address + access.bytes;
            if (!coversIt || region == nullptr || !region->isLive()) return;
            // An atomic adds to a total, which may pass through the right value by chance.
            earlier_ =
                std::exchange(last_, access.kind == Access::Kind::Write ? access.site : nullptr);
            std::memcpy(&overwrittenBits_, element_, bytes_);
        });
    }

    void describe(RunReport& report) override {
        if (earlier_ == nullptr || last_ == nullptr) return;
        report.clues.overwrite = {overwrittenBits_, placeAt(earlier_), placeAt(last_)};
    }

private:
    const char* element_;
    size_t bytes_;
    Site earlier_ = nullptr;
    Site last_ = nullptr;
    uint64_t overwrittenBits_ = 0;
};

}  // namespace primer::observers
