// Finds results that the host had before it had seen anything that a kernel wrote. No kernel can
// have worked those out, however much of the input it read.
#pragma once

#include <set>
#include <string_view>
#include <utility>

#include "lab/observers/call_observer.hpp"
#include "model/device.hpp"

namespace primer::observers {

class ReadyMadeResults final : public CallObserver {
public:
    explicit ReadyMadeResults(const MarkedArrays& arrays) : arrays_(arrays), copies_(arrays) {}

    void allocated(Region& region) override {
        if (region.isVisibleToHost()) sharedWithHost_.insert(&region);
    }
    void released(const Region& region) override {
        lookAtKernelsWrites();
        sharedWithHost_.erase(&region);
    }
    void hostAccessed(const Access& /*access*/, Region* /*region*/,
                      const Operation* /*in*/) override {
        const MachineLock lock;  // the host may have several threads
        lookAtKernelsWrites();
    }

    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        lookAtKernelsWrites();
        if (const auto* copy = std::get_if<Copy>(&operation->work)) {
            follow(*copy);
        } else if (const auto* grid = std::get_if<Grid>(&operation->work)) {
            for (const Region* region : sharedWithHost_) noteFromHost(region->start, region->bytes);
            forEachArgument(*grid,
                            [&](const char* data, size_t bytes) { noteFromHost(data, bytes); });
            hasLaunched_ = true;
        } else if (std::holds_alternative<Routine>(operation->work)) {
            hostMayHaveSeen_ = true;  // a library can hand its result straight to the host
        }
    }

    void accessed(const Request& request) override {
        if (!request.access.writes()) return;
        forEachLane(request.region != nullptr ? 1 : request.lanes, [&](unsigned lane) {
            const Region* region = request.regionOf(lane);
            if (region != nullptr && region->isVisibleToHost() && region->isLive())
                writtenByKernels_.insert(region);
        });
    }

    void describe(RunReport& report) override {
        lookAtKernelsWrites();
        for (size_t i = 0; i < arrays_.size(); ++i) {
            if (arrays_[i].isResult && isReadyMade(arrays_[i]))
                report.clues.readyMadeResults.push_back(i);
        }
    }

private:
    static size_t hashOf(const char* data, size_t bytes) {
        return std::hash<std::string_view>{}({data, bytes});
    }

    // A duplicate of an input tells the host nothing new. A short one may be output by chance.
    bool bringsOnlyAnInput(const Copy& copy) {
        constexpr size_t kBeyondChance = 64;
        const auto isSource = [&](const MarkedArray& array) {
            return array.holds(copy.from.start);
        };
        return copies_.follow(copy) && (bytesOf(copy) >= kBeyondChance || anyOf(arrays_, isSource));
    }

    void follow(const Copy& copy) {
        const bool isOnlyAnInput = bringsOnlyAnInput(copy);
        if (hostCanReach(copy.from.start)) {
            if (bytesOf(copy) == copy.box.width) noteFromHost(copy.from.start, copy.box.width);
        } else if (hostCanReach(copy.to.start) && hasLaunched_ && !isOnlyAnInput) {
            hostMayHaveSeen_ = true;
        }
    }

    // A kernel that writes to managed or pinned memory hands it to the host, as a copy does.
    void lookAtKernelsWrites() {
        for (const Region* region : std::exchange(writtenByKernels_, {})) {
            if (!bringsOnlyAnInput({{region->start}, {region->start}, {region->bytes}}))
                hostMayHaveSeen_ = true;
        }
    }

    bool hostHasEveryInput() const {
        for (size_t i = 0; i < arrays_.size(); ++i) {
            if (arrays_[i].isInput && copies_.bytesOnHost(i) < arrays_[i].bytes()) return false;
        }
        return true;
    }

    void noteFromHost(const char* data, size_t bytes) {
        const auto isAsLong = [&](const MarkedArray& array) {
            return array.isResult && array.bytes() == bytes;
        };
        if (!hostMayHaveSeen_ && hostHasEveryInput() && anyOf(arrays_, isAsLong))
            fromHost_.insert(hashOf(data, bytes));
    }

    bool isReadyMade(const MarkedArray& result) const {
        const Region* region = memory().find(result.data);
        if (region != nullptr && !region->isLive()) return false;
        if (hostCanReach(result.data) && !hostMayHaveSeen_) return true;
        return fromHost_.count(hashOf(result.data, result.bytes())) > 0;
    }

    const MarkedArrays& arrays_;
    InputCopies copies_;
    std::set<const Region*> sharedWithHost_;
    std::set<const Region*> writtenByKernels_;  // where the host can read, and not yet looked at
    std::set<size_t> fromHost_;                 // hashes of what it gave the device
    bool hasLaunched_ = false;
    bool hostMayHaveSeen_ = false;  // something that a kernel wrote
};

}  // namespace primer::observers
