// The decode attention of cached.cu, written like the GEMV: 16-byte loads, many of them at once,
// and as many as possible before the input is ready. Eight neighbouring lanes share one key.
#include <cfloat>

#include "gemv.cuh"

namespace gpt2 {
namespace {

constexpr int kThreads = 512;
constexpr int kWarps = kThreads / 32;
constexpr int kLanesPerKey = kHeadWidth / kChunk;
constexpr int kKeysAtOnce = kThreads / kLanesPerKey;
constexpr int kEach = 6;  // keys that a thread holds at a time

// A block takes one head.
__global__ void __launch_bounds__(kThreads)
    attendFused(const float* queries, KvCache cache, const int* position, float* out) {
    const int newest = *position;
    const int chunk = threadIdx.x % kLanesPerKey;
    const int firstKey = threadIdx.x / kLanesPerKey;
    const int firstColumn = blockIdx.x * kHeadWidth;
    const int offset = cache.indexOf(firstKey, firstColumn + chunk * kChunk);
    uint4 keys[kEach] = {};
    uint4 values[kEach] = {};
    const auto load = [&](int i, int start) {
        const int index = offset + (start + i * kKeysAtOnce) * kHeadWidth;
        keys[i] = *reinterpret_cast<const uint4*>(&cache.keys[index]);
        values[i] = *reinterpret_cast<const uint4*>(&cache.values[index]);
    };

    // Only the newest key and value come from the kernel ahead.
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
        if (firstKey + i * kKeysAtOnce < newest) load(i, 0);
    }
    ptx::griddepcontrolWait();
    ptx::griddepcontrolLaunchDependents();  // any sooner, and waiting blocks crowd out working ones
    const Floats query = loadChunk(&queries[firstColumn], kHeadWidth, chunk);

    float maximum = -FLT_MAX;  // the same in the whole warp
    float sum = 0;
    Floats result = {};
    for (int start = 0; start <= newest; start += kEach * kKeysAtOnce) {
        // In the first round, only the newest key has not been loaded yet.
#pragma unroll
        for (int i = 0; i < kEach; ++i) {
            const int key = start + firstKey + i * kKeysAtOnce;
            if (start == 0 ? key == newest : key <= newest) load(i, start);
        }
        float scores[kEach];
        float newMaximum = maximum;
#pragma unroll
        for (int i = 0; i < kEach; ++i) {
            float score = dot(toFloats(keys[i]), query);
            for (int gap = 1; gap < kLanesPerKey; gap *= 2)
                score += __shfl_xor_sync(kAllLanes, score, gap);
            const bool isSeen = start + firstKey + i * kKeysAtOnce <= newest;
            scores[i] = isSeen ? score * kScoreScale : -INFINITY;
            newMaximum = fmaxf(newMaximum, scores[i]);
        }
        for (int gap = kLanesPerKey; gap < 32; gap *= 2)
            newMaximum = fmaxf(newMaximum, __shfl_xor_sync(kAllLanes, newMaximum, gap));

        const float rescale = __expf(maximum - newMaximum);
        maximum = newMaximum;
        sum *= rescale;
        for (float& each : result.v) each *= rescale;
#pragma unroll
        for (int i = 0; i < kEach; ++i) {
            const float weight = __expf(scores[i] - maximum);
            const Floats value = toFloats(values[i]);
            sum += weight;
            for (int j = 0; j < kChunk; ++j) result.v[j] += weight * value.v[j];
        }
    }

    // Merge the warp's four groups of lanes, and then the warps.
    for (int gap = kLanesPerKey; gap < 32; gap *= 2) {
        sum += __shfl_xor_sync(kAllLanes, sum, gap);
        for (float& each : result.v) each += __shfl_xor_sync(kAllLanes, each, gap);
    }
    __shared__ float maxima[kWarps], sums[kWarps];
    __shared__ Floats results[kWarps][kLanesPerKey];
    const int warp = threadIdx.x / 32;
    if (threadIdx.x % 32 < kLanesPerKey) results[warp][chunk] = result;
    if (threadIdx.x % 32 == 0) {
        maxima[warp] = maximum;
        sums[warp] = sum;
    }
    __syncthreads();
    if (threadIdx.x >= kHeadWidth) return;

    // As in cached.cu, one factor for each warp brings its sums to the block's maximum.
    for (const float each : maxima) maximum = fmaxf(maximum, each);
    float merged = 0;
    sum = 0;
#pragma unroll
    for (int w = 0; w < kWarps; ++w) {
        const float rescale = __expf(maxima[w] - maximum);
        sum += rescale * sums[w];
        merged += rescale * results[w][threadIdx.x / kChunk].v[threadIdx.x % kChunk];
    }
    out[firstColumn + threadIdx.x] = __fdividef(merged, sum);
}

}  // namespace

void launchFusedAttention(const State& s, const KvCache& cache, int width, const Step& step) {
    const EarlyLaunch config(width / kHeadWidth, kThreads, step);
    if (step.startsEarly) setCommonCarveout(attendFused);
    PRIMER_CHECK(cudaLaunchKernelEx(&config, attendFused, s.qkv, cache, s.position, s.attended));
}

}  // namespace gpt2
