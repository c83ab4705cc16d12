#include "reduction.hpp"

#include <algorithm>

#include "block_sum.cuh"
#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace reduction {

constexpr unsigned kThreads = 256;

// Variant 1: each block adds its values in pairs, as a tree. The threads with work to do are spread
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

// Variant 2: fold the upper half onto the lower. The busy threads stay together, so whole warps
// skip each step. Lanes are idle only when fewer than 32 threads are busy.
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

// Variant 3: with the shuffles of block_sum.cuh, the block needs two barriers instead of nine.
__global__ void sumShuffled(const float* in, size_t size, float* blockSums) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const float sum = sumOverBlock(i < size ? in[i] : 0);
    if (threadIdx.x == 0) blockSums[blockIdx.x] = sum;
}

// Variant 4: each thread first adds many values by itself. The tree is then a small part of the
// work, and enough loads are in flight to keep the memory busy.
constexpr unsigned kLoads = 8;  // of a float4, which is four floats that one load can fetch

__global__ void sumManyEach(const float* in, size_t size, float* blockSums) {
    const size_t perBlock = size_t{4} * kLoads * blockDim.x;
    const size_t first = blockIdx.x * perBlock;
    const unsigned count = size - first < perBlock ? size - first : perBlock;
    const float4* fours = reinterpret_cast<const float4*>(in + first);

    float4 values[kLoads];
#pragma unroll
    for (unsigned step = 0; step < kLoads; ++step) {
        // __ldcs is a load that tells the cache that the value will not be needed again.
        const unsigned i = step * blockDim.x + threadIdx.x;
        values[step] = i < count / 4 ? __ldcs(&fours[i]) : make_float4(0, 0, 0, 0);
    }
    // Up to three floats at the end of the array belong to no float4.
    float sum = threadIdx.x < count % 4 ? in[size - 1 - threadIdx.x] : 0;
#pragma unroll
    for (const float4& v : values) sum += (v.x + v.y) + (v.z + v.w);

    sum = sumOverBlock(sum);
    if (threadIdx.x == 0) blockSums[blockIdx.x] = sum;
}

namespace {

// A float4 must be aligned to 16 bytes, so each list of sums starts at a multiple of four floats.
size_t roundUpToFour(size_t count) {
    return (count + 3) / 4 * 4;
}

// The room for the blocks' sums, for the sums of those, and so on.
size_t roomForSums(size_t size) {
    const size_t blocks = primer::blocksFor(size, kThreads);
    return roundUpToFour(blocks) + (blocks > 1 ? roomForSums(blocks) : 0);
}

// The part of a workspace that is still free when it holds `count` sums.
Workspace after(Workspace workspace, size_t count) {
    return {workspace.blockSums + roundUpToFour(count), workspace.blocksFinished};
}

// There is no barrier between blocks, but a launch waits for the one before. So each function
// launches its kernel again with the blocks' sums as input, until only one sum is left.
void launchDivergent(const float* in, size_t size, Workspace workspace, float* sum,
                     cudaStream_t stream) {
    const unsigned blocks = primer::blocksFor(size, kThreads);
    float* out = blocks == 1 ? sum : workspace.blockSums;
    sumDivergent<<<blocks, kThreads, 0, stream>>>(in, size, out);
    PRIMER_CHECK_LAUNCH();
    if (blocks > 1) launchDivergent(out, blocks, after(workspace, blocks), sum, stream);
}

void launchFolded(const float* in, size_t size, Workspace workspace, float* sum,
                  cudaStream_t stream) {
    const unsigned blocks = primer::blocksFor(size, kThreads);
    float* out = blocks == 1 ? sum : workspace.blockSums;
    sumFolded<<<blocks, kThreads, 0, stream>>>(in, size, out);
    PRIMER_CHECK_LAUNCH();
    if (blocks > 1) launchFolded(out, blocks, after(workspace, blocks), sum, stream);
}

void launchShuffled(const float* in, size_t size, Workspace workspace, float* sum,
                    cudaStream_t stream) {
    const unsigned blocks = primer::blocksFor(size, kThreads);
    float* out = blocks == 1 ? sum : workspace.blockSums;
    sumShuffled<<<blocks, kThreads, 0, stream>>>(in, size, out);
    PRIMER_CHECK_LAUNCH();
    if (blocks > 1) launchShuffled(out, blocks, after(workspace, blocks), sum, stream);
}

}  // namespace

void launchManyEach(const float* in, size_t size, Workspace workspace, float* sum,
                    cudaStream_t stream) {
    // A short array gets only the warps that it needs, because each one takes time to start.
    const unsigned threads =
        32 * primer::blocksFor(std::min(size, kManyEachPerBlock), 32 * 4 * kLoads);
    const unsigned blocks = primer::blocksFor(size, threads * 4 * kLoads);
    float* out = blocks == 1 ? sum : workspace.blockSums;
    sumManyEach<<<blocks, threads, 0, stream>>>(in, size, out);
    PRIMER_CHECK_LAUNCH();
    if (blocks > 1) launchManyEach(out, blocks, after(workspace, blocks), sum, stream);
}

std::vector<primer::Variant<Launch>> variants() {
    return {{"divergent", launchDivergent},
            {"folded", launchFolded},
            {"shuffled", launchShuffled},
            {"many-each", launchManyEach},
            {"single-pass", launchSinglePass}};
}

WorkspaceBuffer::WorkspaceBuffer(size_t size)
    : blockSums_(roomForSums(size)), blocksFinished_(std::vector<unsigned>{0}) {}

}  // namespace reduction
