// Counts what a marked call makes of streams and device memory.
#pragma once

#include <algorithm>
#include <set>
#include <utility>

#include "lab/observers/call_observer.hpp"
#include "model/device.hpp"
#include "profiler/kernel_names.hpp"

namespace primer::observers {

inline bool isIn(Space space, const void* address) {
    const Region* region = memory().find(address);
    return region != nullptr && region->space == space;
}

// A GPU can run such a copy beside a kernel. With pageable memory, the host must take part.
inline bool isBetweenPinnedAndDevice(const Copy& copy) {
    return (isIn(Space::Pinned, copy.from.start) && isIn(Space::Device, copy.to.start)) ||
           (isIn(Space::Device, copy.from.start) && isIn(Space::Pinned, copy.to.start));
}

class ResourceUse final : public CallObserver {
public:
    void allocated(Region& region) override {
        deviceBytes_ += deviceBytesOf(region);
        mostDeviceBytes_ = std::max(mostDeviceBytes_, deviceBytes_);
        if (region.space == Space::Managed) managedBytes_ += region.bytes;
    }
    void released(const Region& region) override { deviceBytes_ -= deviceBytesOf(region); }

    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        const auto* copy = std::get_if<Copy>(&operation->work);
        const auto* grid = std::get_if<Grid>(&operation->work);
        const bool isKernel = grid != nullptr && !isLibraryKernel(*grid->kernel);
        if (std::holds_alternative<WaitForEvent>(operation->work)) ++eventWaits_;
        if (isKernel) streams_.insert(operation->stream.id);
        if (copy == nullptr && !isKernel) return;
        if (copy != nullptr && hostCanReach(copy->from.start) && !hostCanReach(copy->to.start))
            bytesToDevice_ += bytesOf(*copy);

        forgetFinished();
        Pending latest{operation, isKernel, copy != nullptr && isBetweenPinnedAndDevice(*copy)};
        for (Pending& earlier : pending_) {
            if (operation->comesAfter(*earlier.operation)) continue;
            if (latest.isKernel) countOverlap(earlier);
            if (earlier.isKernel) countOverlap(latest);
        }
        pending_.push_back(latest);
    }

    void describe(RunReport& report) override {
        forgetFinished();
        report.counts["streams"] = streams_.size();
        report.counts["undestroyed_streams_and_events"] =
            liveStreams.objects().size() + liveEvents.objects().size();
        report.counts["overlapping_copies"] = overlapsToDevice_ + overlapsToHost_;
        report.counts["unfinished_operations"] = pending_.size();
    }

private:
    struct Pending {
        std::shared_ptr<Operation> operation;
        bool isKernel;
        bool isUncountedCopy;
    };

    static size_t deviceBytesOf(const Region& region) {
        const bool counts =
            region.origin == Region::Origin::Allocation && region.space != Space::Pinned;
        return counts ? region.bytes : 0;
    }

    void countOverlap(Pending& copy) {
        if (!std::exchange(copy.isUncountedCopy, false)) return;
        const bool isToHost = hostCanReach(std::get<Copy>(copy.operation->work).to.start);
        ++(isToHost ? overlapsToHost_ : overlapsToDevice_);
    }

    void forgetFinished() {
        const auto isFinished = [](const Pending& each) { return each.operation->isFinished; };
        pending_.erase(std::remove_if(pending_.begin(), pending_.end(), isFinished),
                       pending_.end());
    }

    std::vector<Pending> pending_;  // kernels and copies that the host has not waited for
    std::set<uint64_t> streams_;    // that have run a kernel
    double deviceBytes_ = 0;
    double& mostDeviceBytes_ = counters["allocated_bytes"];
    double& managedBytes_ = counters["managed_bytes"];
    double& eventWaits_ = counters["event_waits"];
    double& overlapsToDevice_ = counters["overlapping_copies_to_device"];
    double& overlapsToHost_ = counters["overlapping_copies_to_host"];
    double& bytesToDevice_ = counters["bytes_copied_to_device"];
};

}  // namespace primer::observers
