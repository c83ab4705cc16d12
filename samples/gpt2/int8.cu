// Variant 6: each weight is an 8-bit integer, and each row has one scale. That halves the bytes
// again. Unlike the earlier steps, it changes the logits by enough to change the text.
#include "gemv.cuh"

namespace gpt2 {
namespace {

// To turn every weight into a float would take longer than to load it. So a thread turns its 8
// inputs into integers instead, once. With 16 bits and their own scale, they lose very little.
struct Shorts {
    int pairs[kChunk / 2];
    float scale;
};

__device__ Shorts toShorts(const Floats& x) {
    float largest = 1e-30F;
    for (const float value : x.v) largest = fmaxf(largest, fabsf(value));
    const float inverse = __fdividef(32767, largest);
    Shorts shorts{{}, largest * (1.0F / 32767)};
#pragma unroll
    for (int i = 0; i < kChunk / 2; ++i) {
        shorts.pairs[i] = __byte_perm(__float2int_rn(x.v[2 * i] * inverse),
                                      __float2int_rn(x.v[2 * i + 1] * inverse), 0x5410);
    }
    return shorts;
}

// dp2a multiplies two 16-bit integers by the lower or the upper two of four bytes, and adds.
__device__ float dot(int2 weights, const Shorts& x) {
    int sum = __dp2a_lo(x.pairs[0], weights.x, 0);
    sum = __dp2a_hi(x.pairs[1], weights.x, sum);
    sum = __dp2a_lo(x.pairs[2], weights.y, sum);
    sum = __dp2a_hi(x.pairs[3], weights.y, sum);
    return sum * x.scale;
}

template <int kRows, bool kNormalises>
__global__ void __launch_bounds__(kNormalises ? kMaxNormThreads : 1024) gemvInt8(FusedGemv g) {
    ptx::griddepcontrolLaunchDependents();
    int2 weights[kRows];
    loadWeights(g.linear, weights);
    const int row = blockIdx.x * kRows + threadIdx.x;
    const bool hasRow = threadIdx.x < kRows && row < g.linear.outputs;
    const float scale = hasRow ? g.linear.scales[row] : 0;
    const float bias = hasRow ? g.linear.bias[row] : 0;
    const int position = g.epilogue == Epilogue::FillCache ? *g.position : 0;

    const Floats input = loadInput<kNormalises>(g);
    const float residual = hasRow && g.epilogue == Epilogue::AddToResidual ? g.out[row] : 0;
    const Shorts x = toShorts(input);
    float sums[kRows];
#pragma unroll
    for (int r = 0; r < kRows; ++r) sums[r] = dot(weights[r], x);
    const float total = sumOverBlock(sums);
    if (hasRow) storeOutput(g, row, total * scale + bias + residual, position);
}

// A warp takes one row. The scale turns the row's largest weight into 127.
__global__ void quantise(const float* in, int8_t* out, float* scales, int columns) {
    const int first = blockIdx.x * columns;
    float largest = 1e-30F;  // so that a row of zeros does not divide by zero
    for (int k = threadIdx.x; k < columns; k += 32) largest = fmaxf(largest, fabsf(in[first + k]));
    const float scale = warpMax(largest) / 127;
    for (int k = threadIdx.x; k < columns; k += 32)
        out[first + k] = static_cast<int8_t>(__float2int_rn(in[first + k] / scale));
    if (threadIdx.x == 0) scales[blockIdx.x] = scale;
}

}  // namespace

// Twice as many rows fit in the same registers.
void launchInt8Gemv(const FusedGemv& g, const Step& step) {
    if (g.norm.gain != nullptr) {
        const EarlyLaunch config(blocksFor(g.linear.outputs, 32), threadsFor(g.linear), step);
        if (step.startsEarly) setCommonCarveout(gemvInt8<32, true>);
        PRIMER_CHECK(cudaLaunchKernelEx(&config, gemvInt8<32, true>, g));
    } else {
        const EarlyLaunch config(blocksFor(g.linear.outputs, 16), threadsFor(g.linear), step);
        if (step.startsEarly) setCommonCarveout(gemvInt8<16, false>);
        PRIMER_CHECK(cudaLaunchKernelEx(&config, gemvInt8<16, false>, g));
    }
}

void launchQuantise(const float* in, int8_t* out, float* scales, int rows, int columns) {
    quantise<<<rows, 32>>>(in, out, scales, columns);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace gpt2
