// Variant 4: every thread gets the same number of nonzeros, whichever rows they are in. So a row
// can be spread over several threads, and even over several blocks.
#include "primer/grid.hpp"
#include "sparse.hpp"

namespace sparse {
namespace {

constexpr int kItems = 8;  // the neighbouring nonzeros that one thread takes
constexpr int kTileThreads = kTileSize / kItems;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kNoRow = -1;

__device__ float carryInto(float tail, bool endsARow);  // the segmented scan, which is below

__global__ void __launch_bounds__(kTileThreads)
    spmvBalanced(Csr a, Tiles tiles, const float* x, float* y) {
    const int tileStart = blockIdx.x * kTileSize;
    const int firstRow = tiles.firstRow[blockIdx.x];
    const int endRow = tiles.firstRow[blockIdx.x + 1];

    // Neighbouring threads load neighbouring nonzeros, so the loads are coalesced. __ldcs tells the
    // cache that these will not be needed again, which leaves it room for x.
    int columns[kItems];
    float values[kItems];
#pragma unroll
    for (int k = 0; k < kItems; ++k) {
        // Past the end, repeat the last nonzero. Those copies are in no row, so they do no harm.
        const int i = min(tileStart + k * kTileThreads + int(threadIdx.x), a.nonzeros - 1);
        columns[k] = __ldcs(&a.columns[i]);
        values[k] = __ldcs(&a.values[i]);
    }
    float factors[kItems];  // the gather is slow, so it starts well before it is needed
#pragma unroll
    for (int k = 0; k < kItems; ++k) factors[k] = __ldg(&x[columns[k]]);

    // Mark the last nonzero of each row. An empty row has none.
    __shared__ __align__(kItems) bool isRowEnd[kTileSize];
    bool* endsHere = &isRowEnd[threadIdx.x * kItems];
#pragma unroll
    for (int k = 0; k < kItems; ++k) endsHere[k] = false;
    __syncthreads();
    for (int row = firstRow + threadIdx.x; row < endRow; row += kTileThreads) {
        const int end = a.rowStart[row + 1];
        if (end > a.rowStart[row]) isRowEnd[end - 1 - tileStart] = true;
    }

    // From here on, a thread has kItems nonzeros in a run. Thread t's are in column t of this
    // array, whose padding avoids bank conflicts. It holds products first, and later sums.
    __shared__ float sums[kItems][kTileThreads + 4];
#pragma unroll
    for (int k = 0; k < kItems; ++k) {
        const unsigned i = k * kTileThreads + threadIdx.x;
        sums[i % kItems][i / kItems] = values[k] * factors[k];
    }
    __syncthreads();

    // A thread's tail is the sum after its last row end. That row goes on in the next thread.
    bool ends[kItems];
    float products[kItems];
    float tail = 0;
    bool endsARow = false;
#pragma unroll
    for (int k = 0; k < kItems; ++k) {
        ends[k] = endsHere[k];
        products[k] = sums[k][threadIdx.x];
        tail = ends[k] ? 0 : tail + products[k];
        endsARow |= ends[k];
    }

    // For each nonzero, the sum of its row so far.
    float sum = carryInto(tail, endsARow);
#pragma unroll
    for (int k = 0; k < kItems; ++k) {
        sum += products[k];
        sums[k][threadIdx.x] = sum;
        if (ends[k]) sum = 0;
    }
    // What is left belongs to a row that ends in a later tile.
    if (threadIdx.x == kTileThreads - 1) tiles.carries[blockIdx.x] = sum;
    __syncthreads();

    // Neighbouring threads take neighbouring rows again, so the stores are coalesced.
    for (int row = firstRow + threadIdx.x; row < endRow; row += kTileThreads) {
        const int end = a.rowStart[row + 1];
        const unsigned last = end - 1 - tileStart;
        y[row] = end > a.rowStart[row] ? sums[last % kItems][last / kItems] : 0;
    }
}

// A segmented scan over the block. A thread's `tail` is the sum of its products after the last row
// that it ends, or of them all if it ends none. The result is what the earlier threads have added
// up for the row in which this thread starts. A second call needs a barrier before it.
__device__ float carryInto(float tail, bool endsARow) {
    __shared__ float warpTails[kTileThreads / 32];
    __shared__ unsigned warpEnds[kTileThreads / 32];
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;

    // This is the usual scan of a warp, but a lane looks no further back than the nearest lane that
    // ends a row, or lane 0 if none does. 31 - __clz(bits) is the place of the highest 1 bit.
    const unsigned ends = __ballot_sync(kAllLanes, endsARow);
    const unsigned upToThisLane = kAllLanes >> (31 - lane);
    const int nearestEnd = 31 - __clz((ends | 1) & upToThisLane);
#pragma unroll
    for (int gap = 1; gap < 32; gap *= 2) {
        const float earlier = __shfl_up_sync(kAllLanes, tail, gap);
        if (lane - gap >= nearestEnd) tail += earlier;
    }
    if (lane == 31) {
        warpTails[warp] = tail;
        warpEnds[warp] = ends;
    }
    float carry = __shfl_up_sync(kAllLanes, tail, 1);
    if (lane == 0) carry = 0;
    __syncthreads();

    // If no earlier lane ends a row, this thread's first row may have begun in an earlier warp.
    bool isOpen = (ends & ((1U << lane) - 1)) == 0;
    for (int w = warp - 1; w >= 0 && isOpen; --w) {
        carry += warpTails[w];
        isOpen = warpEnds[w] == 0;
    }
    return carry;
}

// The first row of a tile may have begun in earlier tiles. A thread for each tile adds their
// carries to it. The order is fixed, so every run gives the same bits, which atomicAdd would not.
__global__ void addCarries(Csr a, Tiles tiles, float* y) {
    const int tile = blockIdx.x * blockDim.x + threadIdx.x;
    const int lane = threadIdx.x % 32;
    const bool hasRow = tile < tiles.count && tiles.firstRow[tile] < tiles.firstRow[tile + 1];
    const int row = hasRow ? tiles.firstRow[tile] : kNoRow;
    const int firstTile = hasRow ? a.rowStart[row] / kTileSize : tile;
    float sum = firstTile < tile ? y[row] + tiles.carries[tile - 1] : 0;

    // Most rows have no other carry, but a few have thousands. The whole warp helps with those,
    // one row at a time. __ffs finds the lowest lane that is waiting, and the &= clears its bit.
    for (unsigned waiting = __ballot_sync(kAllLanes, firstTile < tile - 1); waiting != 0;
         waiting &= waiting - 1) {
        const int owner = __ffs(waiting) - 1;
        const int from = __shfl_sync(kAllLanes, firstTile, owner);
        const int to = __shfl_sync(kAllLanes, tile - 1, owner);
        float share = 0;
#pragma unroll 16
        for (int t = from + lane; t < to; t += 32) share += tiles.carries[t];
        for (int gap = 16; gap > 0; gap /= 2) share += __shfl_xor_sync(kAllLanes, share, gap);
        if (lane == owner) sum += share;
    }
    if (firstTile < tile) y[row] = sum;
}

}  // namespace

void launchBalanced(const Matrix& a, const float* x, float* y) {
    if (a.csr.nonzeros == 0) {
        PRIMER_CHECK(cudaMemsetAsync(y, 0, a.csr.rows * sizeof(float)));
        return;
    }
    spmvBalanced<<<a.tiles.count, kTileThreads>>>(a.csr, a.tiles, x, y);
    PRIMER_CHECK_LAUNCH();
    if (a.tiles.count == 1) return;
    addCarries<<<primer::blocksFor(a.tiles.count, kTileThreads), kTileThreads>>>(a.csr, a.tiles, y);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace sparse
