// Variant 1: 32 passes, from the lowest bit to the highest. Each pass is a split, which moves the
// keys with a 0 in that bit in front of those with a 1, and keeps the order within both groups.
#include "radix.cuh"

namespace sort {
namespace {

__global__ void countZeros(Arrays a, int bit, unsigned* zeros) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    // This barrier also returns the number of threads that gave it `true`.
    const unsigned count = __syncthreads_count(i < a.size && (a.keys[i] >> bit & 1) == 0);
    if (threadIdx.x == 0) zeros[blockIdx.x] = count;
}

__global__ void splitByBit(Arrays a, int bit, const unsigned* zerosInEarlierTiles,
                           const unsigned* allZeros) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t key = i < a.size ? a.keys[i] : 0;
    const bool isZero = (key >> bit & 1) == 0;
    const unsigned zerosBefore = zerosInEarlierTiles[blockIdx.x] + sumBefore(isZero ? 1 : 0);
    if (i >= a.size) return;

    const unsigned onesBefore = i - zerosBefore;
    const unsigned place = isZero ? zerosBefore : *allZeros + onesBefore;
    a.sortedKeys[place] = key;
    if (a.values != nullptr) a.sortedValues[place] = a.values[i];
}

// One block scans each row, a part at a time.
__global__ void scanRows(unsigned* counts, unsigned tiles, unsigned* totals) {
    __shared__ unsigned upToLast;
    unsigned* row = &counts[blockIdx.x * tiles];
    unsigned ofEarlierParts = 0;
    for (unsigned first = 0; first < tiles; first += blockDim.x) {
        const unsigned i = first + threadIdx.x;
        const unsigned count = i < tiles ? row[i] : 0;
        const unsigned before = ofEarlierParts + sumBefore(count);
        if (i < tiles) row[i] = before;
        if (threadIdx.x == blockDim.x - 1) upToLast = before + count;
        __syncthreads();
        ofEarlierParts = upToLast;
    }
    if (threadIdx.x == 0) totals[blockIdx.x] = ofEarlierParts;
}

}  // namespace

void launchScanRows(unsigned* counts, unsigned rows, unsigned tiles, unsigned* totals) {
    const unsigned threads = 32 * primer::blocksFor(std::min(tiles, 1024U), 32);
    scanRows<<<rows, threads>>>(counts, tiles, totals);
    PRIMER_CHECK_LAUNCH();
}

void launchSplit(const Arrays& arrays, uint32_t* workspace) {
    const unsigned tiles = primer::blocksFor(arrays.size, kThreads);  // of one key for each thread
    unsigned* zeros = countsIn(workspace, arrays);
    unsigned* allZeros = zeros + tiles;
    for (int bit = 0; bit < 32; ++bit) {
        const Arrays a = arraysOfPass(bit, arrays, workspace);
        countZeros<<<tiles, kThreads>>>(a, bit, zeros);
        PRIMER_CHECK_LAUNCH();
        launchScanRows(zeros, 1, tiles, allZeros);
        splitByBit<<<tiles, kThreads>>>(a, bit, zeros, allZeros);
        PRIMER_CHECK_LAUNCH();
    }
}

}  // namespace sort
