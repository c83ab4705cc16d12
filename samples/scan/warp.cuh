// Sums across the lanes of a warp. All 32 lanes must call these together.
#pragma once

#include <cstdint>

namespace scan {

constexpr unsigned kAllLanes = 0xffffffff;

// Each lane gets the sum of its own value and those of the lanes before it.
inline __device__ uint32_t scanOverWarp(uint32_t value) {
    const unsigned lane = threadIdx.x % 32;
#pragma unroll
    for (unsigned gap = 1; gap < 32; gap *= 2) {
        const uint32_t earlier = __shfl_up_sync(kAllLanes, value, gap);
        if (lane >= gap) value += earlier;
    }
    return value;
}

// Every lane gets the sum of all 32 values.
inline __device__ uint32_t sumOverWarp(uint32_t value) {
#pragma unroll
    for (int gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(kAllLanes, value, gap);
    return value;
}

}  // namespace scan
