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

}  // namespace primer::emulator
