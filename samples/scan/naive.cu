// Variant 1: each block scans its own values in shared memory. A second pass then adds the total
// of all the earlier blocks.
#include "primer/grid.hpp"
#include "scan.hpp"

namespace scan {
namespace {

constexpr unsigned kThreads = 256;

__global__ void scanBlocksNaive(const uint32_t* in, uint32_t* out, size_t size, uint32_t* totals) {
    __shared__ uint32_t sums[kThreads];
    const unsigned t = threadIdx.x;
    const size_t i = size_t{blockIdx.x} * blockDim.x + t;
    sums[t] = i < size ? in[i] : 0;
    __syncthreads();

    // Each step doubles the number of values that sums[t] covers.
    for (unsigned gap = 1; gap < kThreads; gap *= 2) {
        const uint32_t earlier = t >= gap ? sums[t - gap] : 0;
        __syncthreads();  // every thread has read before any thread writes
        sums[t] += earlier;
        __syncthreads();
    }
    if (i < size) out[i] = sums[t];
    if (t == kThreads - 1) totals[blockIdx.x] = sums[t];
}

__global__ void addEarlierBlocks(uint32_t* out, size_t size, const uint32_t* scannedTotals) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < size) out[i] += scannedTotals[blockIdx.x - 1];
}

}  // namespace

void launchNaive(const uint32_t* in, uint32_t* out, size_t size, uint32_t* scratch) {
    const unsigned blocks = primer::blocksFor(size, kThreads);
    uint32_t* totals = scratch;
    scanBlocksNaive<<<blocks, kThreads>>>(in, out, size, totals);
    PRIMER_CHECK_LAUNCH();
    if (blocks == 1) return;

    launchNaive(totals, totals, blocks, scratch + blocks);  // the same problem, 256 times smaller
    addEarlierBlocks<<<blocks, kThreads>>>(out, size, totals);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace scan
