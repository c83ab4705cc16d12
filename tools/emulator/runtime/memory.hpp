// All emulated memory lies in one reserved range of addresses, with wide gaps between regions,
// so that one look-up says what any pointer points at, or has run off the end of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "emulator/kernel.h"

namespace primer::emulator {

struct Shadow;  // the checker's records

struct Region {
    char* start = nullptr;
    size_t bytes = 0;
    Space space = Space::Device;
    const char* name = nullptr;  // a variable's; null for an allocation
    const void* allocatedAt = nullptr;
    const void* freedAt = nullptr;
    size_t granules = 0;  // of address space, gaps included
    std::shared_ptr<Shadow> shadow;

    bool holds(const void* address, size_t length) const {
        const auto offset = static_cast<size_t>(static_cast<const char*>(address) - start);
        return offset <= bytes && length <= bytes - offset;
    }
    bool isVisibleToHost() const { return space == Space::Managed || space == Space::Pinned; }
};

class Memory {
public:
    Memory();

    // Null if the device or the host is out of memory.
    Region* allocate(size_t bytes, Space space, const void* site, const char* name = nullptr);

    // The region stays on record until its addresses are needed again.
    void release(Region& region, const void* site);
    void releaseAllocations();

    // The region that owns this address or the gap it lies in; null for host memory.
    Region* find(const void* address) const {
        const size_t granule =
            (reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(base_)) / kGranule;
        return granule < granules_ ? owners_[granule] : nullptr;
    }

    size_t freeBytes() const;

private:
    static constexpr size_t kGranule = 64 << 10;

    bool makeRoom(size_t granules);

    char* base_ = nullptr;
    size_t granules_ = 0;
    Region** owners_ = nullptr;
    std::map<size_t, Region> regions_;  // by first granule
    size_t cursor_ = 0;
    size_t usedBytes_ = 0;
};

// Never destroyed, because programs free device memory in their own static destructors.
inline Memory& memory() {
    static Memory* const instance = new Memory;
    return *instance;
}

// Zeroed pages that cost nothing until they are touched. Stops the program if there are none.
void* mapZeroed(size_t bytes);

// Host threads take turns with the device.
class DeviceLock {
    static inline std::recursive_mutex mutex;
    std::lock_guard<std::recursive_mutex> guard_{mutex};
};

}  // namespace primer::emulator
