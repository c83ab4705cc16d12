#include "reduction.hpp"

#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace reduction {

constexpr unsigned kThreads = 256;

// Rung 1: each block adds its values in pairs, as a tree. The threads with work to do are spread
// over all the warps, so every warp runs every step with most of its lanes idle.
__global__ void sumDivergent(const float* in, size_t size, float* blockSums) {
    __shared__ float values[kThreads];
    const unsigned t = threadIdx.x;
    const size_t i = size_t{blockIdx.x} * blockDim.x + t;
    values[t] = i < size ? in[i] : 0;
    __syncthreads();

    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        if (t % (2 * gap) == 0) values[t] += values[t + gap];
        __syncthreads();  // outside the if: every thread of the block must reach it
    }
    if (t == 0) blockSums[blockIdx.x] = values[0];
}

// Rung 2: fold the upper half onto the lower. The busy threads stay together, so a warp either
// works with all its lanes or skips the step.
__global__ void sumFolded(const float* in, size_t size, float* blockSums) {
    __shared__ float values[kThreads];
    const unsigned t = threadIdx.x;
    const size_t i = size_t{blockIdx.x} * blockDim.x + t;
    values[t] = i < size ? in[i] : 0;
    __syncthreads();

    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) values[t] += values[t + half];
        __syncthreads();
    }
    if (t == 0) blockSums[blockIdx.x] = values[0];
}

// A shuffle reads another lane's register, with no memory and no barrier. Lane 0 gets the sum.
__device__ float sumOverWarp(float value) {
    for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xffffffff, value, half);
    return value;
}

// Thread 0 gets the sum.
__device__ float sumOverBlock(float value) {
    __shared__ float warpSums[32];
    value = sumOverWarp(value);
    if (threadIdx.x % 32 == 0) warpSums[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x >= 32) return 0;
    return sumOverWarp(threadIdx.x < blockDim.x / 32 ? warpSums[threadIdx.x] : 0);
}

// Rung 3: shuffles leave one barrier of the nine.
__global__ void sumShuffled(const float* in, size_t size, float* blockSums) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const float sum = sumOverBlock(i < size ? in[i] : 0);
    if (threadIdx.x == 0) blockSums[blockIdx.x] = sum;
}

// Rung 4: each thread first adds many values by itself. The tree is then a small part of the work,
// and enough loads are in flight to keep the memory busy.
template <int kQuads>
__global__ void sumManyEach(const float* in, size_t size, float* blockSums) {
    const size_t perBlock = size_t{4} * kQuads * blockDim.x;
    const size_t first = blockIdx.x * perBlock;
    float sum = 0;
    if (first + perBlock <= size) {
        const float4* quads = reinterpret_cast<const float4*>(in + first);
#pragma unroll
        for (int step = 0; step < kQuads; ++step) {
            // __ldcs is a load that tells the cache the value will not be wanted again.
            const float4 v = __ldcs(&quads[step * blockDim.x + threadIdx.x]);
            sum += (v.x + v.y) + (v.z + v.w);
        }
    } else {
        // The last block, which is not full.
#pragma unroll
        for (int step = 0; step < 4 * kQuads; ++step) {
            const size_t i = first + step * blockDim.x + threadIdx.x;
            sum += i < size ? in[i] : 0;
        }
    }
    sum = sumOverBlock(sum);
    if (threadIdx.x == 0) blockSums[blockIdx.x] = sum;
}

namespace {

using Kernel = void(const float*, size_t, float*);

// So that the next list of sums starts where a float4 may.
size_t roundUpToQuad(size_t count) {
    return (count + 3) / 4 * 4;
}

// Blocks cannot wait for each other, but a launch waits for the one before. So launch again on
// the blocks' sums, until there is one.
template <Kernel* kKernel, unsigned kBlockThreads = kThreads, size_t kPerThread = 1>
void sumInPasses(const float* in, size_t size, float* scratch, float* sum) {
    do {
        const unsigned blocks = primer::blocksFor(size, kBlockThreads * kPerThread);
        kKernel<<<blocks, kBlockThreads>>>(in, size, blocks == 1 ? sum : scratch);
        PRIMER_CHECK_LAUNCH();
        in = scratch;
        size = blocks;
        scratch += roundUpToQuad(blocks);
    } while (size > 1);
}

}  // namespace

std::vector<primer::Variant<Launch>> variants() {
    return {{"divergent", sumInPasses<sumDivergent>},
            {"folded", sumInPasses<sumFolded>},
            {"shuffled", sumInPasses<sumShuffled>},
            {"many-each", sumInPasses<sumManyEach<8>, 1024, 32>}};
}

size_t scratchSize(size_t size) {
    const size_t blocks = primer::blocksFor(size, kThreads);
    return roundUpToQuad(blocks) + (blocks > 1 ? scratchSize(blocks) : 0);
}

}  // namespace reduction
