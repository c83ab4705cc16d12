// Variant 2: each warp scans its values with shuffles, so the block needs one barrier instead
// of 17.
#include "primer/grid.hpp"
#include "scan.hpp"
#include "warp.cuh"

namespace scan {
namespace {

constexpr unsigned kThreads = 256;

__global__ void scanBlocksShuffled(const uint32_t* in, uint32_t* out, size_t size,
                                   uint32_t* totals) {
    __shared__ uint32_t warpTotals[kThreads / 32];
    const unsigned warp = threadIdx.x / 32;
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;

    uint32_t sum = scanOverWarp(i < size ? in[i] : 0);
    if (threadIdx.x % 32 == 31) warpTotals[warp] = sum;
    __syncthreads();
    for (unsigned earlier = 0; earlier < warp; ++earlier) sum += warpTotals[earlier];

    if (i < size) out[i] = sum;
    if (threadIdx.x == kThreads - 1) totals[blockIdx.x] = sum;
}

// The second pass is the same as in variant 1.
__global__ void addEarlierBlocks(uint32_t* out, size_t size, const uint32_t* scannedTotals) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < size) out[i] += scannedTotals[blockIdx.x - 1];
}

}  // namespace

void launchShuffled(const uint32_t* in, uint32_t* out, size_t size, uint32_t* scratch) {
    const unsigned blocks = primer::blocksFor(size, kThreads);
    uint32_t* totals = scratch;
    scanBlocksShuffled<<<blocks, kThreads>>>(in, out, size, totals);
    PRIMER_CHECK_LAUNCH();
    if (blocks == 1) return;

    launchShuffled(totals, totals, blocks, scratch + blocks);
    addEarlierBlocks<<<blocks, kThreads>>>(out, size, totals);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace scan
