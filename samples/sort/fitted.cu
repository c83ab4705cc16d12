// Variant 5: the method is chosen by the length. The time of a short sort goes into its launches,
// so one block makes all four passes in shared memory, with a single launch.
#include "radix.cuh"

namespace sort {
namespace {

constexpr unsigned kMostItems = kMostForOneBlock / kThreads;

// An array stays in registers only if its indices are constants. So each loop over `pairs` is
// unrolled to its full length, and skips the items that a shorter sort does not need.
__global__ void __launch_bounds__(kThreads) sortInOneBlock(Arrays a) {
    __shared__ WarpCounters counters;
    __shared__ uint2 tile[kMostForOneBlock];  // x is a key, and y is its value

    // Each warp takes one stretch of the array. The end is filled up with the largest key.
    const unsigned items = (a.size + kThreads - 1) / kThreads;
    const unsigned first = threadIdx.x / 32 * 32 * items + threadIdx.x % 32;
    uint2 pairs[kMostItems];
#pragma unroll
    for (unsigned item = 0; item < kMostItems; ++item) {
        const unsigned i = first + 32 * item;
        const bool exists = item < items && i < a.size;
        pairs[item].x = exists ? a.keys[i] : 0xffffffff;
        pairs[item].y = exists && a.values != nullptr ? a.values[i] : 0;
    }

#pragma unroll 1
    for (int pass = 0; pass < kPasses; ++pass) {
        unsigned* ofWarp = clearCountersOfWarp(counters);
#pragma unroll
        for (unsigned item = 0; item < kMostItems; ++item) {
            if (item < items) atomicAdd(&ofWarp[digitOf(pairs[item].x, pass)], 1);
        }
        countsToPlaces(sumBefore(sumOverWarps(counters)), counters);

#pragma unroll
        for (unsigned item = 0; item < kMostItems; ++item) {
            if (item < items) tile[takePlace(digitOf(pairs[item].x, pass), counters)] = pairs[item];
        }
        __syncthreads();
#pragma unroll
        for (unsigned item = 0; item < kMostItems; ++item) {
            if (item < items) pairs[item] = tile[first + 32 * item];
        }
    }

    for (unsigned i = threadIdx.x; i < a.size; i += kThreads) {
        a.sortedKeys[i] = tile[i].x;
        if (a.values != nullptr) a.sortedValues[i] = tile[i].y;
    }
}

}  // namespace

void launchFitted(const Arrays& arrays, uint32_t* workspace) {
    if (arrays.size > kMostForOneBlock) return launchOnesweep(arrays, workspace);
    sortInOneBlock<<<1, kThreads>>>(arrays);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace sort
