// Running totals of kernels' memory accesses in a watched program.
#pragma once

#include <array>
#include <cstdint>

#include "model/observer.hpp"

namespace primer::emulator {

struct Traffic {
    struct OfThread {
        uint64_t accesses = 0;  // to global and shared memory
        uint64_t globalBytes = 0;
    };

    uint64_t globalBytesRead = 0;
    uint64_t globalBytesWritten = 0;
    uint64_t globalAtomics = 0;
    uint64_t sharedAccesses = 0;
    uint64_t tensorProducts = 0;                   // one for each warp's call
    std::array<OfThread, kMaxThreads> byThread{};  // of the block; whoever reads it clears it

    PRIMER_INLINE void count(Space space, Access::Kind kind, size_t bytes, unsigned thread) {
        if (space == Space::Constant) return;
        ++byThread[thread].accesses;
        if (space != Space::Shared) byThread[thread].globalBytes += bytes;

        if (space == Space::Shared) {
            ++sharedAccesses;
        } else if (kind == Access::Kind::Atomic) {
            ++globalAtomics;
        } else {
            (kind == Access::Kind::Read ? globalBytesRead : globalBytesWritten) += bytes;
        }
    }
};

inline Traffic traffic;

// `region` is null for host memory.
PRIMER_INLINE void noteKernelAccess(const Access& access, Region* region, unsigned thread) {
    if (region != nullptr) traffic.count(region->space, access.kind, access.bytes, thread);
    notify(&ThreadObserver::accessed, access, region);
}

}  // namespace primer::emulator
