// Variant 5: one launch. The block that finishes last adds up the sums of all the blocks.
#include <algorithm>

#include "block_sum.cuh"
#include "primer/grid.hpp"
#include "reduction.hpp"

namespace reduction {
namespace {

constexpr unsigned kBlockThreads = 512;
constexpr unsigned kLoadsPerStep = 4;
constexpr size_t kFloatsPerStep = size_t{4} * kLoadsPerStep * kBlockThreads;  // of a block

// *blocksFinished counts the blocks that have stored their sums. It must start at zero.
// kStreaming loads with __ldcs, which tells the cache that the value will not be needed again.
template <bool kStreaming>
__global__ void __launch_bounds__(kBlockThreads)
    sumInOnePass(const float* in, size_t size, float* blockSums, unsigned* blocksFinished,
                 float* sum) {
    const float4* fours = reinterpret_cast<const float4*>(in);
    float share = 0;
    for (size_t start = blockIdx.x * kFloatsPerStep; start < size;
         start += gridDim.x * kFloatsPerStep) {
        float4 values[kLoadsPerStep];
#pragma unroll
        for (unsigned load = 0; load < kLoadsPerStep; ++load) {
            const size_t i = start / 4 + load * kBlockThreads + threadIdx.x;
            values[load] = i >= size / 4 ? make_float4(0, 0, 0, 0)
                           : kStreaming  ? __ldcs(&fours[i])
                                         : __ldg(&fours[i]);
        }
        float ofStep = 0;
#pragma unroll
        for (const float4& v : values) ofStep += (v.x + v.y) + (v.z + v.w);
        share += ofStep;
    }
    // Up to three floats at the end of the array belong to no float4.
    if (blockIdx.x == 0 && threadIdx.x < size % 4) share += in[size - 1 - threadIdx.x];
    const float ofBlock = sumOverBlock(share);

    __shared__ bool isLast;
    if (threadIdx.x == 0) {
        blockSums[blockIdx.x] = ofBlock;
        __threadfence();  // a block that sees the new count will see this sum too
        // atomicInc returns the old count. After gridDim.x - 1, it goes back to zero, which
        // leaves the counter ready for the next launch.
        isLast = atomicInc(blocksFinished, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();  // the other blocks' sums are read only after the count
    }
    __syncthreads();
    if (!isLast) return;

    // Timing decides which block gets here, but not the order in which it adds.
    share = 0;
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < gridDim.x; i += kBlockThreads) share += blockSums[i];
    const float total = sumOverBlock(share);
    if (threadIdx.x == 0) *sum = total;
}

}  // namespace

void launchSinglePass(const float* in, size_t size, Workspace workspace, float* sum,
                      cudaStream_t stream) {
    // One block of many-each can take this many. That is one launch too, and it needs no counter.
    if (size <= kManyEachPerBlock) return launchManyEach(in, size, workspace, sum, stream);

    // As many blocks as the GPU holds at once, or a multiple of that if a thread would otherwise
    // take over 32 steps. A long chain of additions would lose accuracy.
    const unsigned steps = primer::blocksFor(size, kFloatsPerStep);
    const unsigned wave = primer::residentBlocks(sumInOnePass<true>, kBlockThreads);
    const unsigned blocks = std::min(steps, wave * primer::blocksFor(steps, 32 * wave));
    // An array that fits in the L2 cache should stay there, for the next kernel that reads it.
    if (size * sizeof(float) > size_t(primer::deviceAttribute(cudaDevAttrL2CacheSize))) {
        sumInOnePass<true><<<blocks, kBlockThreads, 0, stream>>>(in, size, workspace.blockSums,
                                                                 workspace.blocksFinished, sum);
    } else {
        sumInOnePass<false><<<blocks, kBlockThreads, 0, stream>>>(in, size, workspace.blockSums,
                                                                  workspace.blocksFinished, sum);
    }
    PRIMER_CHECK_LAUNCH();
}

}  // namespace reduction
