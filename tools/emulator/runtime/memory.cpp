#include "runtime/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "runtime/device.hpp"
#include "runtime/messages.hpp"
#include "runtime/observer.hpp"

namespace primer::emulator {
namespace {

constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

bool countsAsDeviceMemory(Space space) {
    return space == Space::Device || space == Space::Managed;
}

Region& requireRegion(Region* region) {
    if (region == nullptr) stop("the emulated device has no room for this program's variables\n");
    return *region;
}

}  // namespace

void* mapZeroed(size_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, kUnbacked, -1, 0);
    if (pages == MAP_FAILED) stop("the emulator is out of host memory\n");
    return pages;
}

Memory::Memory() {
    // Clusters often limit address space, so take less if need be.
    for (size_t bytes = 8 * deviceProperties().totalGlobalMem + (size_t{4} << 30);
         bytes >= kGranule; bytes /= 2) {
        void* range = mmap(nullptr, bytes, PROT_NONE, kUnbacked, -1, 0);
        if (range == MAP_FAILED) continue;
        base_ = static_cast<char*>(range);
        granules_ = bytes / kGranule;
        break;
    }
    owners_ = static_cast<Region**>(mapZeroed(granules_ * sizeof(void*)));
}

// The cursor goes round the whole range before it reuses an address, so stale pointers stay stale.
bool Memory::makeRoom(size_t granules) {
    size_t run = 0;
    for (size_t tried = 0; run < granules; ++tried) {
        if (tried > 2 * granules_) return false;
        if (cursor_ + run == granules_) cursor_ = run = 0;
        const Region* owner = owners_[cursor_ + run++];
        if (owner != nullptr && owner->freedAt == nullptr) {
            cursor_ += run;
            run = 0;
        }
    }
    for (size_t granule = cursor_; granule < cursor_ + granules; ++granule) {
        if (owners_[granule] == nullptr) continue;
        const auto stale = std::prev(regions_.upper_bound(granule));
        std::fill_n(owners_ + stale->first, stale->second.granules, nullptr);
        regions_.erase(stale);
    }
    return true;
}

Region* Memory::allocate(size_t bytes, Space space, const void* site, const char* name) {
    if (bytes > (countsAsDeviceMemory(space) ? freeBytes() : granules_ * kGranule)) return nullptr;
    const size_t used = bytes / kGranule + 1;
    const size_t gapAfter = std::min<size_t>(4 * used, 1024);
    const size_t granules = 1 + used + gapAfter;
    if (!makeRoom(granules)) return nullptr;
    char* start = base_ + (cursor_ + 1) * kGranule;
    if (mprotect(start, used * kGranule, PROT_READ | PROT_WRITE) != 0) return nullptr;
    madvise(start, used * kGranule, MADV_HUGEPAGE);

    Region& region =
        regions_[cursor_] = {start, bytes, space, name, site, nullptr, granules, nullptr};
    std::fill_n(owners_ + cursor_, granules, &region);
    cursor_ += granules;
    if (countsAsDeviceMemory(space)) usedBytes_ += bytes;
    notify(&Observer::allocated, region);
    return &region;
}

void Memory::release(Region& region, const void* site) {
    // Mapping over the pages hands them back to the system.
    if (mmap(region.start - kGranule, region.granules * kGranule, PROT_NONE, kUnbacked | MAP_FIXED,
             -1, 0) == MAP_FAILED) {
        stop("the emulator could not release memory\n");
    }
    region.freedAt = site;
    region.shadow.reset();
    notify(&Observer::released, region);
    if (countsAsDeviceMemory(region.space)) usedBytes_ -= region.bytes;
}

void Memory::releaseAllocations() {
    for (auto& entry : regions_) {
        Region& region = entry.second;
        if (region.name == nullptr && region.freedAt == nullptr)
            release(region, region.allocatedAt);
    }
}

size_t Memory::freeBytes() const {
    return deviceProperties().totalGlobalMem - usedBytes_;
}

void* sharedVariable(const char* name, size_t bytes) {
    const DeviceLock lock;
    const Unwatched unwatched;
    return requireRegion(memory().allocate(bytes, Space::Shared, nullptr, name)).start;
}

// Each host thread asks for its own reference to the variable, and all must get the same memory.
void* placeVariable(const char* name, Space space, const volatile void* initial, size_t bytes) {
    const DeviceLock lock;
    const Unwatched unwatched;
    static auto& placed = *new std::map<const volatile void*, Region*>;
    Region*& region = placed[initial];
    if (region == nullptr) {
        region = &requireRegion(memory().allocate(bytes, space, nullptr, name));
        std::memcpy(region->start, const_cast<const void*>(initial), bytes);
        notify(&Observer::hostWrote, *region, size_t{0}, bytes);
    }
    return region->start;
}

}  // namespace primer::emulator
