// Chooses the next token on the device, for the variants that have a graph.
#include "early_launch.cuh"
#include "graph.hpp"
#include "layers.cuh"

namespace gpt2 {
namespace {

constexpr int kThreads = 1024;
constexpr int kBatch = 25;  // logits that a thread loads at once

// Bits that sort as unsigned numbers in the same order as the floats. A positive float gains the
// top bit. A negative one has all its bits flipped, which also reverses their order.
__device__ uint32_t keyOf(float value) {
    const uint32_t bits = __float_as_uint(value);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

__device__ uint32_t kthLargestKey(const float* logits, int count, int k);

// Gives every lane the warp's best score, and its token. Of equal scores, the lower token wins.
__device__ void keepWarpsBest(float& score, int& token) {
    const float best = warpMax(score);
    if (score < best) token = kMaxVocabulary;
    for (int gap = 16; gap > 0; gap /= 2)
        token = min(token, __shfl_xor_sync(kAllLanes, token, gap));
    score = best;
}

// One block does what chooseOnHost, in sampling.hpp, does. Of the topK largest logits, it takes the
// one that is largest after noise is added. It then moves the position on, for the next step.
__global__ void __launch_bounds__(kThreads)
    choose(const float* logits, int count, Sampling sampling, int* position, int* tokens,
           int* hostTokens) {
    const int newest = *position;
    ptx::griddepcontrolWait();
    const bool hasLimit = sampling.topK > 0 && sampling.topK < count;
    const uint32_t leastKey = hasLimit ? kthLargestKey(logits, count, sampling.topK) : 0;

    float bestScore = -INFINITY;
    int best = 0;
    for (int first = threadIdx.x; first < count; first += kBatch * kThreads) {
        float batch[kBatch];
#pragma unroll
        for (int i = 0; i < kBatch; ++i)
            batch[i] = first + i * kThreads < count ? logits[first + i * kThreads] : -INFINITY;
        if (sampling.temperature > 0) {
#pragma unroll
            for (int i = 0; i < kBatch; ++i) {
                const int token = first + i * kThreads;
                const bool isOutsideTopK = keyOf(batch[i]) < leastKey;
                batch[i] = isOutsideTopK ? -INFINITY : batch[i] + noiseFor(sampling, newest, token);
            }
        }
#pragma unroll
        for (int i = 0; i < kBatch; ++i) {
            if (batch[i] > bestScore) {
                bestScore = batch[i];
                best = first + i * kThreads;
            }
        }
    }

    __shared__ float scores[kThreads / 32];
    __shared__ int winners[kThreads / 32];
    keepWarpsBest(bestScore, best);
    if (threadIdx.x % 32 == 0) {
        scores[threadIdx.x / 32] = bestScore;
        winners[threadIdx.x / 32] = best;
    }
    __syncthreads();
    if (threadIdx.x >= 32) return;
    bestScore = scores[threadIdx.x];
    best = winners[threadIdx.x];
    keepWarpsBest(bestScore, best);
    if (threadIdx.x == 0) {
        tokens[newest + 1] = best;
        hostTokens[newest + 1] = best;
        *position = newest + 1;
    }
}

// A radix select. Like a pass of a radix sort, each round makes a histogram of one byte. It finds
// that byte of the k-th largest key, and the next round looks only at the keys that agree so far.
__device__ uint32_t kthLargestKey(const float* logits, int count, int k) {
    __shared__ int bins[256];
    __shared__ uint32_t foundBits;
    __shared__ int foundRank;
    uint32_t known = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        if (threadIdx.x < 256) bins[threadIdx.x] = 0;
        __syncthreads();
#pragma unroll 8
        for (int i = threadIdx.x; i < count; i += kThreads) {
            // The ^ clears the higher bytes of a key that agrees. Any other key gives over 255.
            const uint32_t byte = (keyOf(logits[i]) ^ known) >> shift;
            if (byte < 256) atomicAdd(&bins[byte], 1);
        }
        __syncthreads();
        // A thread takes one bin, and asks whether the k-th largest key is in it.
        if (threadIdx.x < 256) {
            int above = 0;
            for (int bin = threadIdx.x + 1; bin < 256; ++bin) above += bins[bin];
            if (above < k && k <= above + bins[threadIdx.x]) {
                foundBits = known | threadIdx.x << shift;
                foundRank = k - above;
            }
        }
        __syncthreads();
        known = foundBits;
        k = foundRank;
    }
    return known;
}

}  // namespace

void launchChoose(const State& s, int vocabulary, const Sampling& sampling, int* hostTokens,
                  const Step& step) {
    const EarlyLaunch config(1, kThreads, step);
    PRIMER_CHECK(cudaLaunchKernelEx(&config, choose, s.logits, vocabulary, sampling, s.position,
                                    s.tokens, hostTokens));
}

}  // namespace gpt2
