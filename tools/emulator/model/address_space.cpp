#include "model/address_space.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "model/fault.hpp"
#include "model/settings.hpp"

namespace primer::emulator {
namespace {

constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

}  // namespace

void* mapZeroed(size_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, kUnbacked, -1, 0);
    if (pages == MAP_FAILED) stop("the emulator is out of host memory\n");
    return pages;
}

AddressSpace::AddressSpace(size_t wantedBytes) {
    // Clusters often limit address space, so take less if need be.
    for (size_t bytes = wantedBytes; bytes >= kGranule; bytes /= 2) {
        void* reserved = mmap(nullptr, 2 * bytes, PROT_NONE, kUnbacked, -1, 0);
        if (reserved == MAP_FAILED) continue;
        granules_ = bytes / kGranule;
        devicePointers = {reinterpret_cast<uintptr_t>(reserved), granules_ * kGranule};
        base_ = contentsAt(reserved);
        break;
    }
    owners_ = static_cast<Region**>(mapZeroed(granules_ * sizeof(void*)));
}

size_t AddressSpace::granulesWithGaps(const Region& region) {
    const size_t used = usedGranules(region);
    return 1 + used + std::min<size_t>(4 * used, 1024);
}

// The cursor goes round the whole range before it reuses an address, so stale pointers stay stale.
bool AddressSpace::makeRoom(size_t granules) {
    size_t run = 0;
    for (size_t tried = 0; run < granules; ++tried) {
        if (tried > 2 * granules_) return false;
        if (cursor_ + run == granules_) {
            cursor_ = 0;
            run = 0;
        }
        const Region* owner = owners_[cursor_ + run++];
        if (owner != nullptr && owner->isLive()) {
            cursor_ += run;
            run = 0;
        }
    }
    for (size_t granule = cursor_; granule < cursor_ + granules; ++granule) {
        if (owners_[granule] == nullptr) continue;
        const auto stale = std::prev(regions_.upper_bound(granule));
        std::fill_n(owners_ + stale->first, granulesWithGaps(stale->second), nullptr);
        regions_.erase(stale);
    }
    return true;
}

Region* AddressSpace::place(const Region& description) {
    if (description.bytes > range().bytes) return nullptr;
    const size_t granules = granulesWithGaps(description);
    if (!makeRoom(granules)) return nullptr;

    // Linux limits the number of mappings, and kernels allocate by the ten thousand. Their gaps are
    // mapped too, so that neighbours become one mapping.
    char* start = base_ + (cursor_ + 1) * kGranule;
    const bool isHeap = description.origin == Region::Origin::Heap;
    char* mapping = isHeap ? start - kGranule : start;
    const size_t bytes = isHeap ? granules * kGranule : mappedBytes(description);
    if (mprotect(mapping, bytes, PROT_READ | PROT_WRITE) != 0) return nullptr;
    madvise(mapping, bytes, isHeap ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);

    Region& region = regions_[cursor_] = description;
    region.start = start;
    // gdb must be able to follow a kernel's pointers.
    region.pointer = region.isVisibleToHost() || isBeingDebugged() ? start : start - range().bytes;
    std::fill_n(owners_ + cursor_, granules, &region);
    cursor_ += granules;
    return &region;
}

void AddressSpace::mapPointers(const Region& region) {
    mprotect(region.pointer, mappedBytes(region), PROT_READ | PROT_WRITE);
}

void AddressSpace::discardPages(const Region& region) {
    if (region.origin == Region::Origin::Heap) {
        madvise(region.start, mappedBytes(region), MADV_DONTNEED);
    } else if (mmap(region.start, mappedBytes(region), PROT_NONE, kUnbacked | MAP_FIXED, -1, 0) ==
               MAP_FAILED) {
        stop("the emulator could not release memory\n");
    }
}

}  // namespace primer::emulator
