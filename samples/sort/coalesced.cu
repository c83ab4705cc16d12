// Variant 3: each block first sorts its tile in shared memory. Keys with the same digit are then
// neighbours, as they will be in the output, so the writes are coalesced.
#include "radix.cuh"

namespace sort {
namespace {

template <bool kHasValues>
__global__ void __launch_bounds__(kThreads, kHasValues ? 2 : 3)
    scatterSorted(Arrays a, int pass, const unsigned* inEarlierTiles, const unsigned* totals) {
    __shared__ WarpCounters counters;
    __shared__ uint32_t tile[kTileSize];
    __shared__ unsigned tileToOutput[kRadix];  // for each digit, what to add to a place in the tile

    const unsigned first = blockIdx.x * kTileSize;
    const unsigned count = min(a.size - first, kTileSize);
    uint32_t items[kItems];
    loadTile(a.keys + first, count, items);

    const unsigned digit = threadIdx.x;
    const unsigned ofDigit = countDigits(items, pass, counters);
    const unsigned inTile = sumBefore(ofDigit);
    countsToPlaces(inTile, counters);

    // Sort the tile by this digit, in shared memory.
    unsigned places[kItems];
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) {
        places[item] = takePlace(digitOf(items[item], pass), counters);
        tile[places[item]] = items[item];
    }

    const unsigned inOutput =
        sumBefore(totals[digit]) + inEarlierTiles[digit * gridDim.x + blockIdx.x];
    tileToOutput[digit] = inOutput - inTile;
    __syncthreads();

    // Neighbouring lanes now mostly have the same digit, so they write to neighbouring addresses.
    unsigned targets[kItems];
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) {
        const unsigned i = item * kThreads + threadIdx.x;
        const uint32_t key = tile[i];
        targets[item] = i + tileToOutput[digitOf(key, pass)];
        if (i < count) a.sortedKeys[targets[item]] = key;
    }
    if (!kHasValues) return;

    // The values take the same way as their keys did.
    loadTile(a.values + first, count, items);
    __syncthreads();
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) tile[places[item]] = items[item];
    __syncthreads();
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) {
        const unsigned i = item * kThreads + threadIdx.x;
        if (i < count) a.sortedValues[targets[item]] = tile[i];
    }
}

}  // namespace

void launchCoalesced(const Arrays& arrays, uint32_t* workspace) {
    const unsigned tiles = primer::blocksFor(arrays.size, kTileSize);
    unsigned* totals = countsIn(workspace, arrays);
    unsigned* counts = totals + kRadix;
    for (int pass = 0; pass < kPasses; ++pass) {
        const Arrays a = arraysOfPass(pass, arrays, workspace);
        launchCountAndScan(a, pass, counts, totals);
        if (a.values != nullptr) {
            scatterSorted<true><<<tiles, kThreads>>>(a, pass, counts, totals);
        } else {
            scatterSorted<false><<<tiles, kThreads>>>(a, pass, counts, totals);
        }
        PRIMER_CHECK_LAUNCH();
    }
}

}  // namespace sort
