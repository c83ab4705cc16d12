// Counts what a marked call makes of streams, device memory, barriers and tensor cores.
#include <algorithm>
#include <set>
#include <utility>

#include "counters/call_observer.hpp"
#include "counters/input_copies.hpp"
#include "model/device.hpp"
#include "model/memory.hpp"
#include "model/traffic.hpp"

namespace primer::emulator {
namespace {

bool isIn(Space space, const void* address) {
    const Region* region = memory().find(address);
    return region != nullptr && region->space == space;
}

// A GPU can run such a copy beside a kernel. With pageable memory, the host must take part.
bool isBetweenPinnedAndDevice(const Copy& copy) {
    return (isIn(Space::Pinned, copy.from.start) && isIn(Space::Device, copy.to.start)) ||
           (isIn(Space::Device, copy.from.start) && isIn(Space::Pinned, copy.to.start));
}

size_t streamsAndEvents() {
    return machine().streams.size() + machine().events.size();
}

class ResourceUse final : public CallObserver {
public:
    void allocated(Region& region) override {
        deviceBytes_ += deviceBytesOf(region);
        mostDeviceBytes_ = std::max(mostDeviceBytes_, deviceBytes_);
        if (region.space == Space::Managed) managedBytes_ += region.bytes;
    }
    void released(const Region& region) override { deviceBytes_ -= deviceBytesOf(region); }

    void launchBegan(const Running& running) override {
        blockThreads_ = volumeOf(running.grid->threads);
    }
    void reachedBarrier(Site /*site*/) override { ++arrivals_; }
    void barrierPassed() override {
        const uint64_t arrivals = std::exchange(arrivals_, 0);
        if (arrivals > 0 && arrivals < blockThreads_) ++missedBarriers_;
    }

    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        const auto* copy = std::get_if<Copy>(&operation->work);
        const bool isKernel = std::holds_alternative<Grid>(operation->work);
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

    void describe(Json& report) override {
        forgetFinished();
        report["streams"] = streams_.size();
        report["event_waits"] = eventWaits_;
        report["undestroyed_streams_and_events"] = streamsAndEvents();
        report["overlapping_copies"] = overlapsToDevice_ + overlapsToHost_;
        report["overlapping_copies_to_device"] = overlapsToDevice_;
        report["overlapping_copies_to_host"] = overlapsToHost_;
        report["bytes_copied_to_device"] = bytesToDevice_;
        report["unfinished_operations"] = pending_.size();
        report["allocated_bytes"] = mostDeviceBytes_;
        report["managed_bytes"] = managedBytes_;
        report["missed_barriers"] = missedBarriers_;
        report["tensor_core_products"] = traffic.tensorProducts;
    }

private:
    struct Pending {
        std::shared_ptr<Operation> operation;
        bool isKernel;
        bool isUncountedCopy;
    };

    static int64_t deviceBytesOf(const Region& region) {
        const bool counts =
            region.origin == Region::Origin::Allocation && region.space != Space::Pinned;
        return counts ? static_cast<int64_t>(region.bytes) : 0;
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
    uint64_t eventWaits_ = 0;
    uint64_t overlapsToDevice_ = 0;
    uint64_t overlapsToHost_ = 0;
    uint64_t bytesToDevice_ = 0;
    int64_t deviceBytes_ = 0;
    int64_t mostDeviceBytes_ = 0;
    uint64_t managedBytes_ = 0;
    uint64_t blockThreads_ = 0;
    uint64_t arrivals_ = 0;  // at the next barrier
    uint64_t missedBarriers_ = 0;
};

}  // namespace

CallObserver* observeResourceUse() {
    return new ResourceUse;
}

}  // namespace primer::emulator
