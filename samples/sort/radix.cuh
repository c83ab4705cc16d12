// What the variants share: a scan, and the steps that give each key of a tile its place.
#pragma once

#include "primer/grid.hpp"
#include "sort.hpp"

namespace sort {

constexpr unsigned kAllLanes = 0xffffffff;

// The sum of `value` over the threads before this one, which is an exclusive scan. All the threads
// of the block must call it, and a second call needs a barrier before it.
inline __device__ unsigned sumBefore(unsigned value) {
    __shared__ __align__(16) unsigned warpSums[32];
    const unsigned lane = threadIdx.x % 32;
    unsigned sum = value;
#pragma unroll
    for (unsigned gap = 1; gap < 32; gap *= 2) {
        const unsigned earlier = __shfl_up_sync(kAllLanes, sum, gap);
        if (lane >= gap) sum += earlier;
    }
    if (lane == 31) warpSums[threadIdx.x / 32] = sum;
    __syncthreads();
    for (unsigned warp = 0; warp < threadIdx.x / 32; ++warp) sum += warpSums[warp];
    return sum - value;
}

// counts[row * tiles + tile] becomes the sum of the earlier counts in its row, and totals[row] the
// sum of the whole row. This is in split.cu.
void launchScanRows(unsigned* counts, unsigned rows, unsigned tiles, unsigned* totals);

// A digit is 8 bits of a key, so a key has 4 digits, and a digit has 256 possible values.
constexpr int kPasses = 4;
constexpr unsigned kRadix = 256;
constexpr unsigned kThreads = kRadix;  // so that thread d can look after the digit d
constexpr unsigned kWarps = kThreads / 32;
constexpr unsigned kItems = kTileSize / kThreads;  // the keys of one thread

// For each digit and tile, how many keys have that digit in all the earlier tiles. totals[digit] is
// for the whole array. This is in radix.cu.
void launchCountAndScan(const Arrays& a, int pass, unsigned* counts, unsigned* totals);

// This is key >> (8 * pass) & 255, in one instruction: it takes byte `pass`, and three zero bytes.
inline __device__ unsigned digitOf(uint32_t key, int pass) {
    return __byte_perm(key, 0, 0x4440 + pass);
}

// Where in the tile this thread's item comes from. Each warp takes one stretch of the tile, and
// goes through it 32 keys at a time.
inline __device__ unsigned indexOfItem(unsigned item) {
    return (threadIdx.x / 32 * kItems + item) * 32 + threadIdx.x % 32;
}

// The last tile is filled up with the largest key. The sort is stable, so these come after all the
// real keys, and the kernels can leave them out when they write.
inline __device__ void loadTile(const uint32_t* tile, unsigned count, uint32_t (&items)[kItems]) {
    const uint32_t* own = &tile[indexOfItem(0)];
    if (count == kTileSize) {  // nearly every tile is full, and needs no guards
#pragma unroll
        for (unsigned item = 0; item < kItems; ++item) items[item] = own[32 * item];
        return;
    }
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item)
        items[item] = indexOfItem(item) < count ? own[32 * item] : 0xffffffff;
}

// One counter for each warp and digit, in shared memory.
using WarpCounters = unsigned[kWarps][kRadix];

// Returns this warp's counters, which are then all zero.
inline __device__ unsigned* clearCountersOfWarp(WarpCounters& counters) {
    unsigned* ofWarp = counters[threadIdx.x / 32];
    for (unsigned first = 0; first < kRadix; first += 32) ofWarp[first + threadIdx.x % 32] = 0;
    __syncwarp();
    return ofWarp;
}

// Waits until all the warps have counted. Thread d gets the sum of their counters for digit d.
inline __device__ unsigned sumOverWarps(const WarpCounters& counters) {
    __syncthreads();
    unsigned count = 0;
    for (unsigned warp = 0; warp < kWarps; ++warp) count += counters[warp][threadIdx.x];
    return count;
}

// Counts the digits of each warp. Thread d gets the number of the tile's keys that have digit d.
inline __device__ unsigned countDigits(const uint32_t (&keys)[kItems], int pass,
                                       WarpCounters& counters) {
    unsigned* ofWarp = clearCountersOfWarp(counters);
    // With digitOf here too, the compiler would keep every digit in a register until takePlace.
#pragma unroll
    for (const uint32_t key : keys) atomicAdd(&ofWarp[key >> (8 * pass) & 255], 1);
    return sumOverWarps(counters);
}

// Thread d gives the place of the tile's first key with digit d. Each count then becomes the place
// of that warp's first key with that digit.
inline __device__ void countsToPlaces(unsigned place, WarpCounters& counters) {
    for (unsigned warp = 0; warp < kWarps; ++warp) {
        const unsigned count = counters[warp][threadIdx.x];
        counters[warp][threadIdx.x] = place;
        place += count;
    }
    __syncthreads();
}

// A mask of the lanes that have the same digit as this one. One vote for each bit finds the lanes
// that differ in that bit.
inline __device__ unsigned peersOf(unsigned digit) {
    unsigned others = 0;
#pragma unroll
    for (int bit = 0; bit < 8; ++bit) {
        const bool isZero = (digit & 1 << bit) == 0;
        const unsigned zeros = __ballot_sync(kAllLanes, isZero);
        others |= isZero ? ~zeros : zeros;
    }
    return ~others;
}

// Each lane of a warp takes the next free place for its digit. An atomicAdd would serve lanes with
// equal digits in no promised order. Here the lower lane comes first, which makes the sort stable.
inline __device__ unsigned takePlace(unsigned digit, WarpCounters& counters) {
    const unsigned lane = threadIdx.x % 32;
    const unsigned peers = peersOf(digit);
    unsigned& next = counters[threadIdx.x / 32][digit];
    const unsigned place = next + __popc(peers & ((1U << lane) - 1));
    __syncwarp();  // all the peers have read the counter before the last of them moves it
    if (peers >> lane == 1) next = place + 1;
    __syncwarp();
    return place;
}

}  // namespace sort
