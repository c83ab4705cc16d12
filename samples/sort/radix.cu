// Variant 2: 4 passes of 8 bits. A pass makes a histogram of each tile's digits, scans the
// histograms, and then writes each key straight to its place. That last step is called a scatter.
#include "radix.cuh"

namespace sort {
namespace {

__global__ void __launch_bounds__(kThreads)
    scatter(Arrays a, int pass, const unsigned* inEarlierTiles, const unsigned* totals) {
    __shared__ WarpCounters counters;
    const unsigned first = blockIdx.x * kTileSize;
    const unsigned count = min(a.size - first, kTileSize);
    uint32_t keys[kItems];
    loadTile(a.keys + first, count, keys);
    countDigits(keys, pass, counters);

    // Before this tile's keys with a digit come all smaller digits, and that digit's earlier tiles.
    const unsigned digit = threadIdx.x;
    const unsigned inOutput =
        sumBefore(totals[digit]) + inEarlierTiles[digit * gridDim.x + blockIdx.x];
    countsToPlaces(inOutput, counters);

#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) {
        const unsigned place = takePlace(digitOf(keys[item], pass), counters);
        if (indexOfItem(item) >= count) continue;
        a.sortedKeys[place] = keys[item];
        if (a.values != nullptr) a.sortedValues[place] = a.values[first + indexOfItem(item)];
    }
}

// The histograms are stored digit by digit, so that a scan runs along each digit's row. The filling
// of the last tile is counted as digit 255, which is harmless, because no place depends on that.
__global__ void __launch_bounds__(kThreads) countTiles(Arrays a, int pass, unsigned* counts) {
    __shared__ WarpCounters counters;
    const unsigned first = blockIdx.x * kTileSize;
    uint32_t keys[kItems];
    loadTile(a.keys + first, min(a.size - first, kTileSize), keys);
    counts[threadIdx.x * gridDim.x + blockIdx.x] = countDigits(keys, pass, counters);
}

}  // namespace

void launchCountAndScan(const Arrays& a, int pass, unsigned* counts, unsigned* totals) {
    const unsigned tiles = primer::blocksFor(a.size, kTileSize);
    countTiles<<<tiles, kThreads>>>(a, pass, counts);
    PRIMER_CHECK_LAUNCH();
    launchScanRows(counts, kRadix, tiles, totals);
}

void launchRadix(const Arrays& arrays, uint32_t* workspace) {
    const unsigned tiles = primer::blocksFor(arrays.size, kTileSize);
    unsigned* totals = countsIn(workspace, arrays);
    unsigned* counts = totals + kRadix;
    for (int pass = 0; pass < kPasses; ++pass) {
        const Arrays a = arraysOfPass(pass, arrays, workspace);
        launchCountAndScan(a, pass, counts, totals);
        scatter<<<tiles, kThreads>>>(a, pass, counts, totals);
        PRIMER_CHECK_LAUNCH();
    }
}

}  // namespace sort
