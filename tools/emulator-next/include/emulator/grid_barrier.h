// The barrier for all blocks of a cooperative launch.
#pragma once

#include "kernel.h"

namespace primer {
namespace emulator {

bool isCooperativeLaunch();
unsigned gridBarriersReached();

// The first thread to get here pauses its whole block, until the other blocks have caught up.
void passGridBarrier(unsigned reachedBefore);

PRIMER_INLINE void syncGrid() {
    const unsigned reachedBefore = gridBarriersReached();
    __syncthreads();
    passGridBarrier(reachedBefore);
}

}  // namespace emulator
}  // namespace primer
