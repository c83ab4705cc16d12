// A slice of a PyTorch tensor shares its storage, so a kernel can leave the slice and still be in
// memory that exists. This holds a kernel to the slices that its arguments point to.
#pragma once

#include <map>

#include "checker/checks.hpp"

namespace primer::emulator {

class TensorBounds final : public WarpCheck {
public:
    // A whole tensor and its first row start at the same place. The larger one counts.
    void tensorUsed(const Region& tensor) override {
        Region& known = sinceLaunch_[tensor.start];
        if (tensor.bytes >= known.bytes) known = tensor;
    }

    void released(const Region& storage) override {
        sinceLaunch_.erase(sinceLaunch_.lower_bound(storage.start),
                           sinceLaunch_.lower_bound(storage.start + storage.bytes));
    }

    // Any other pointer into a storage may be meant for all of it.
    void launchBegan(const Running& current) override {
        slices_.clear();
        const auto tensors = std::exchange(sinceLaunch_, {});
        if (tensors.empty()) return;
        for (const char* pointer : wordsOf(current.grid->arguments)) {
            const Region* storage = memory().find(pointer);
            const auto tensor = tensors.find(pointer);
            if (storage != nullptr)
                slices_.emplace(storage, tensor != tensors.end() ? tensor->second : *storage);
        }
    }

    void accessed(const Request& request) override {
        if (slices_.empty()) return;
        if (request.region != nullptr) {
            const auto slice = slices_.find(request.region);
            if (slice == slices_.end() || slice->second.bytes == request.region->bytes) return;
        }
        forEachLane(request.lanes, [&](unsigned lane) {
            check(request.accessOf(lane), request.regionOf(lane), lane);
        });
    }

private:
    void check(const Access& access, const Region* storage, unsigned lane) const {
        const Region* nearest = nullptr;  // of those that start before the access
        for (auto [each, end] = slices_.equal_range(storage); each != end; ++each) {
            const Region& slice = each->second;
            if (slice.holds(access.address, access.bytes)) return;
            if (nearest == nullptr ||
                slice.offsetOf(access.address) < nearest->offsetOf(access.address))
                nearest = &slice;
        }
        if (nearest == nullptr || nearest->bytes == storage->bytes) return;
        faults::reportAccess(faults::outOfBoundsIn(nearest->space, access), access, *nearest,
                             {running_->inLane(lane)});
    }

    std::map<const char*, Region> sinceLaunch_;    // the tensors whose pointers were taken
    std::multimap<const Region*, Region> slices_;  // those that this launch has, by storage
};

}  // namespace primer::emulator
