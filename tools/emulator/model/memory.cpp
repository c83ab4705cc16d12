#include "model/memory.hpp"

#include "model/device.hpp"
#include "model/observer.hpp"
#include "model/settings.hpp"

namespace primer::emulator {

Memory::Memory()
    : capacity_(settings().memoryBytes),
      addresses_(8 * capacity_ * settings().devices + (size_t{128} << 30)) {
    reserved = {devicePointers.start, 2 * devicePointers.bytes};
}

Memory::Pool Memory::poolOf(const Region& region) {
    if (region.origin == Region::Origin::Heap) return Pool::Heap;
    if (region.space == Space::Device) return Pool::Device;
    return region.space == Space::Managed ? Pool::Managed : Pool::Unlimited;
}

Region* Memory::allocate(const Region& description) {
    const std::lock_guard lock(mutex);
    const Pool pool = poolOf(description);
    size_t limit = pool == Pool::Unlimited ? SIZE_MAX : capacity_;
    if (pool == Pool::Heap)
        limit = machine().devices[description.device].limits[cudaLimitMallocHeapSize];
    size_t& used = usedBytes_[{description.device, pool}];
    Region* region = description.bytes <= limit - used ? addresses_.place(description) : nullptr;
    if (region == nullptr) return nullptr;
    used += region->bytes;
    notify(&Observer::allocated, *region);
    return region;
}

Region& Memory::adopt(void* start, const Region& description) {
    const std::lock_guard lock(mutex);
    Region& region = registrations_[static_cast<char*>(start)];
    region = description;
    region.start = region.pointer = static_cast<char*>(start);
    const Region& last = registrations_.rbegin()->second;
    const char* first = registrations_.begin()->first;
    registered = {reinterpret_cast<uintptr_t>(first),
                  static_cast<size_t>(last.start + last.bytes - first)};
    notify(&Observer::allocated, region);
    return region;
}

bool Memory::overlapsRegistered(const void* start, size_t bytes) const {
    const auto after = registrations_.lower_bound(static_cast<const char*>(start) + bytes);
    if (after == registrations_.begin()) return false;
    const Region& last = std::prev(after)->second;
    return last.start + last.bytes > start;
}

Region* Memory::findRegistered(const void* address) {
    const Unwatched unwatched;
    const std::lock_guard lock(mutex);
    const auto after = registrations_.upper_bound(static_cast<const char*>(address));
    if (after == registrations_.begin()) return nullptr;
    Region& region = std::prev(after)->second;
    return region.holds(address, 1) ? &region : nullptr;
}

void Memory::release(Region& region, Site site) {
    const std::lock_guard lock(mutex);
    ++releases;
    region.freedAt = site;
    region.shadow.reset();
    notify(&Observer::released, region);
    if (region.isProgramsOwnMemory()) {
        registrations_.erase(registrations_.find(region.start));
        if (registrations_.empty()) registered = {};
    } else {
        AddressSpace::discardPages(region);
        usedBytes_[{region.device, poolOf(region)}] -= region.bytes;
    }
}

void Memory::releaseAllOn(int device, Site site) {
    const std::lock_guard lock(mutex);
    ++releases;
    const auto releaseIfOnDevice = [&](Region& region) {
        const bool stays =
            region.origin == Region::Origin::Variable || region.origin == Region::Origin::Tensor;
        if (region.device == device && region.isLive() && !stays) release(region, site);
    };
    addresses_.forEach(releaseIfOnDevice);
    for (auto next = registrations_.begin(); next != registrations_.end();)
        releaseIfOnDevice((next++)->second);
}

}  // namespace primer::emulator
