// All emulated memory lies in one reserved range of addresses, with wide gaps between regions,
// so that one look-up says what any pointer points at, or has run off the end of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "model/region.hpp"

namespace primer::emulator {

struct AddressRange {
    uintptr_t start = 0;
    size_t bytes = 0;

    bool holds(const void* address) const {
        return reinterpret_cast<uintptr_t>(address) - start < bytes;
    }
};

// Host code must crash if it follows a pointer to device memory, as it does beside a GPU. So such
// pointers lie in this range, where nothing is mapped, and the bytes lie in its twin just above.
inline AddressRange devicePointers;

// Where the emulator finds the bytes that any pointer of the program's points to.
inline char* contentsAt(const void* pointer) {
    return static_cast<char*>(const_cast<void*>(pointer)) +
           (devicePointers.holds(pointer) ? devicePointers.bytes : 0);
}

class AddressSpace {
public:
    static constexpr size_t kGranule = 64 << 10;

    explicit AddressSpace(size_t wantedBytes);

    AddressRange range() const {
        return {reinterpret_cast<uintptr_t>(base_), granules_ * kGranule};
    }

    // Gives the region its addresses. Null if there is no room.
    Region* place(const Region& description);

    // Hands the pages back to the system. The region stays until its addresses are needed again.
    static void discardPages(const Region& region);

    // For host code that goes on after its use of a device pointer was reported. It finds zeros.
    static void mapPointers(const Region& region);

    // A little past its end, a live region's pages can still be touched without a crash.
    static size_t mappedBytes(const Region& region) {
        return region.isProgramsOwnMemory() ? region.bytes : usedGranules(region) * kGranule;
    }
    static bool isMapped(const Region& region, const void* address, size_t bytes) {
        return region.isLive() && region.offsetOf(address) < mappedBytes(region) &&
               bytes <= mappedBytes(region) - region.offsetOf(address);
    }

    // The region that owns this address or the gap it lies in.
    Region* find(const void* address) const {
        const size_t granule =
            (reinterpret_cast<uintptr_t>(contentsAt(address)) - range().start) / kGranule;
        return granule < granules_ ? owners_[granule] : nullptr;
    }

    template <typename Visit>
    void forEach(Visit visit) {
        for (auto& entry : regions_) visit(entry.second);
    }

private:
    static size_t usedGranules(const Region& region) { return region.bytes / kGranule + 1; }
    static size_t granulesWithGaps(const Region& region);
    bool makeRoom(size_t granules);

    char* base_ = nullptr;
    size_t granules_ = 0;
    Region** owners_ = nullptr;
    std::map<size_t, Region> regions_;  // by first granule
    size_t cursor_ = 0;
};

// Zeroed pages that cost nothing until they are touched. It stops the program if there are none.
void* mapZeroed(size_t bytes);

}  // namespace primer::emulator
