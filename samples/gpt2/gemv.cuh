// The parts of a GEMV, a matrix times a vector, as the variants from `half` on compute it.
//
// A block takes a few rows of W. Thread t takes the same 8 columns of each, from column 8 t on. So
// it loads its 8 inputs once, and can ask for all of its weights at once.
#pragma once

#include "early_launch.cuh"
#include "layers.cuh"

namespace gpt2 {

constexpr int kChunk = 8;  // halves in 16 bytes, the most that one thread loads at once

// One thread for each chunk of a row, in whole warps.
inline unsigned threadsFor(const Linear& l) {
    return 32 * blocksFor(l.inputs, 32 * kChunk);
}

struct Floats {
    float v[kChunk];
};

// This thread's chunk of a vector. A thread that is past the end gets zeros.
inline __device__ Floats loadChunk(const float* vector, int length, int chunk) {
    if (chunk * kChunk >= length) return {};
    const float4 a = reinterpret_cast<const float4*>(vector)[2 * chunk];
    const float4 b = reinterpret_cast<const float4*>(vector)[2 * chunk + 1];
    return {{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}};
}

// This thread's chunk of each of the block's rows. Past an edge of W, it repeats the last chunk or
// row, which is quicker than a test for each load.
template <typename Chunk, int kRows>
__device__ void loadWeights(const Linear& l, Chunk (&weights)[kRows]) {
    const int chunks = l.inputs / kChunk;
    const Chunk* column = static_cast<const Chunk*>(l.weights) + min(int(threadIdx.x), chunks - 1);
    // __ldcs tells the cache that these will not be needed again, so it keeps other data instead.
#pragma unroll
    for (int r = 0; r < kRows; ++r)
        weights[r] = __ldcs(&column[min(int(blockIdx.x) * kRows + r, l.outputs - 1) * chunks]);
}

inline __device__ Floats toFloats(uint4 halves) {
    const uint32_t pairs[] = {halves.x, halves.y, halves.z, halves.w};
    Floats floats;
#pragma unroll
    for (int i = 0; i < kChunk; ++i)
        floats.v[i] = __half2float(__ushort_as_half(pairs[i / 2] >> (i % 2 * 16)));
    return floats;
}

inline __device__ uint32_t toHalfPair(float first, float second) {
    const half2 pair = __floats2half2_rn(first, second);
    return __half_as_ushort(pair.x) | uint32_t{__half_as_ushort(pair.y)} << 16;
}

inline __device__ uint4 toHalves(const Floats& x) {
    return make_uint4(toHalfPair(x.v[0], x.v[1]), toHalfPair(x.v[2], x.v[3]),
                      toHalfPair(x.v[4], x.v[5]), toHalfPair(x.v[6], x.v[7]));
}

inline __device__ float dot(const Floats& a, const Floats& b) {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < kChunk; ++i) sum += a.v[i] * b.v[i];
    return sum;
}

__host__ __device__ constexpr int roundUpToPowerOfTwo(int n) {
    int power = 1;
    while (power < n) power *= 2;
    return power;
}

// Adds up each row's sums over the whole block, and gives thread r the total of row r. kRows is a
// power of two, up to 32. A second call needs a barrier before it.
template <int kRows>
__device__ float sumOverBlock(float (&sums)[kRows]) {
    // warpSum would take 5 shuffles for each row. Here, a lane hands half of its rows to its
    // partner in each round, and keeps the other half. That is about one shuffle for each row.
    // With 8 rows, lane 0 keeps rows 0 to 3 and lane 16 rows 4 to 7. In the next round, lanes 0
    // and 8 keep two rows each. Once a lane has only one row, the rounds are those of warpSum.
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int round = 1; round <= 5; ++round) {
        const int gap = 32 >> round;
        const int kept = kRows >> round;
        const bool keepsUpper = (lane & gap) != 0;
#pragma unroll
        for (int r = 0; r < kRows / 2; ++r) {
            if (r >= kept) break;
            const float lower = sums[r];
            const float upper = sums[r + kept];
            sums[r] = (keepsUpper ? upper : lower) +
                      __shfl_xor_sync(kAllLanes, keepsUpper ? lower : upper, gap);
        }
        if (kept == 0) sums[0] += __shfl_xor_sync(kAllLanes, sums[0], gap);
    }

    __shared__ float ofWarp[32][kRows];
    constexpr int kLanesPerRow = 32 / kRows;
    if (lane % kLanesPerRow == 0) ofWarp[threadIdx.x / 32][lane / kLanesPerRow] = sums[0];
    __syncthreads();
    float total = 0;
    if (threadIdx.x < kRows) {
#pragma unroll 4
        for (unsigned warp = 0; warp < blockDim.x / 32; ++warp) total += ofWarp[warp][threadIdx.x];
    }
    return total;
}

// ---- From `fused` on: what a GEMV does before and after its product ----

// out = epilogue(W norm(in) + bias)
struct FusedGemv {
    const float* in;
    Norm norm;  // with a null gain for none
    Linear linear;
    Epilogue epilogue;
    float* out;
    KvCache cache = {};  // these two are for FillCache
    const int* position = nullptr;
};

constexpr int kMaxNormThreads = kMaxWidth / kChunk;

// Layer normalisation of a vector of which each thread of the block has one chunk.
inline __device__ Floats normalise(Floats x, const Floats& gain, const Floats& bias, int length,
                                   float epsilon) {
    // The variance is the mean of the squares less the square of the mean, so one pass is enough.
    __shared__ float2 ofWarp[kMaxNormThreads / 32];
    float2 sums = make_float2(0, dot(x, x));
#pragma unroll
    for (const float value : x.v) sums.x += value;
    sums = make_float2(warpSum(sums.x), warpSum(sums.y));
    if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = sums;
    __syncthreads();
    sums = ofWarp[0];
#pragma unroll
    for (unsigned warp = 1; warp < kMaxNormThreads / 32; ++warp) {
        if (warp >= blockDim.x / 32) break;
        sums.x += ofWarp[warp].x;
        sums.y += ofWarp[warp].y;
    }
    const float mean = __fdividef(sums.x, length);
    const float variance = fmaxf(__fdividef(sums.y, length) - mean * mean, 0);
    const float scale = rsqrtf(variance + epsilon);
#pragma unroll
    for (int i = 0; i < kChunk; ++i) x.v[i] = (x.v[i] - mean) * scale * gain.v[i] + bias.v[i];
    return x;
}

// Waits for the input, and returns this thread's chunk of it. Every block works out the mean and
// the variance for itself. That repeats a little work, and saves a whole kernel.
template <bool kNormalises>
__device__ Floats loadInput(const FusedGemv& g) {
    const int length = g.linear.inputs;
    const Floats gain = kNormalises ? loadChunk(g.norm.gain, length, threadIdx.x) : Floats{};
    const Floats bias = kNormalises ? loadChunk(g.norm.bias, length, threadIdx.x) : Floats{};
    ptx::griddepcontrolWait();
    const Floats x = loadChunk(g.in, length, threadIdx.x);
    return kNormalises ? normalise(x, gain, bias, length, g.norm.epsilon) : x;
}

// For AddToResidual, `y` includes the old value.
inline __device__ void storeOutput(const FusedGemv& g, int row, float y, int position) {
    const int width = g.linear.inputs;
    if (g.epilogue != Epilogue::FillCache || row < width) {
        g.out[row] = g.epilogue == Epilogue::Gelu ? gelu(y) : y;
    } else if (row < 2 * width) {
        g.cache.keys[g.cache.indexOf(position, row - width)] = __float2half(y);
    } else {
        g.cache.values[g.cache.indexOf(position, row - 2 * width)] = __float2half(y);
    }
}

// These are in fused.cu, int8.cu and fused_attention.cu.
void launchHalfGemv(const FusedGemv& g, const Step& step);
void launchInt8Gemv(const FusedGemv& g, const Step& step);
void launchFusedAttention(const State& s, const KvCache& cache, int width, const Step& step);

}  // namespace gpt2
