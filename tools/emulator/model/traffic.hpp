// Running totals of kernels' memory accesses in a watched program.
#pragma once

#include <cstdint>

#include "model/observer.hpp"

namespace primer::emulator {

struct Traffic {
    uint64_t globalBytesRead = 0;
    uint64_t globalBytesWritten = 0;
    uint64_t globalAtomics = 0;
    uint64_t sharedAccesses = 0;

    PRIMER_INLINE void count(Space space, Access::Kind kind, size_t bytes) {
        if (space == Space::Shared) {
            ++sharedAccesses;
        } else if (kind == Access::Kind::Atomic) {
            ++globalAtomics;
        } else if (space != Space::Constant) {
            (kind == Access::Kind::Read ? globalBytesRead : globalBytesWritten) += bytes;
        }
    }
};

inline Traffic traffic;

// `region` is null for host memory.
PRIMER_INLINE void noteKernelAccess(const Access& access, Region* region) {
    if (region != nullptr) traffic.count(region->space, access.kind, access.bytes);
    notify(&ThreadObserver::accessed, access, region);
}

}  // namespace primer::emulator
