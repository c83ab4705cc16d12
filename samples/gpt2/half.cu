// Variant 3: weights in half, and a GEMV that reads them at the memory's rate. A step uses each
// weight once, so its bytes are what it costs. The sums are still floats.
#include "gemv.cuh"

namespace gpt2 {
namespace {

constexpr int kRows = 8;

__global__ void __launch_bounds__(1024) gemv(const float* in, Linear l, float* out) {
    // All the loads come before the first use, so that the thread waits for memory only once.
    uint4 weights[kRows];
    loadWeights(l, weights);
    const Floats x = loadChunk(in, l.inputs, threadIdx.x);

    float sums[kRows];
#pragma unroll
    for (int r = 0; r < kRows; ++r) sums[r] = dot(toFloats(weights[r]), x);
    const float total = sumOverBlock(sums);
    const int row = blockIdx.x * kRows + threadIdx.x;
    if (threadIdx.x < kRows && row < l.outputs) out[row] = total;
}

// `count` is even.
__global__ void roundToHalves(const float2* in, half2* out, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count / 2) out[i] = __float22half2_rn(in[i]);
}

void linear(const float* x, const Linear& l, float* y) {
    gemv<<<blocksFor(l.outputs, kRows), threadsFor(l)>>>(x, l, y);
    if (l.bias == nullptr) return;
    addBias<<<blocksFor(l.outputs, kBlockSize), kBlockSize>>>(y, l.bias, l.outputs);
}

}  // namespace

// A block takes one token.
__global__ void embedHalves(const int* tokens, const half* ofToken, const float* ofPosition,
                            float* x, int width) {
    const int t = blockIdx.x;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        x[t * width + i] = float(ofToken[tokens[t] * width + i]) + ofPosition[t * width + i];
}

void launchHalf(const Model& model, const State& s, const Step& step) {
    const int width = model.config.width;
    const int hidden = model.config.hidden;
    const unsigned blocks = blocksFor(width, kBlockSize);

    embedHalves<<<1, kBlockSize>>>(&s.tokens[step.position],
                                   static_cast<const half*>(model.head.weights),
                                   &model.positionEmbedding[step.position * width], s.x, width);
    for (size_t i = 0; i < model.layers.size(); ++i) {
        const Layer& layer = model.layers[i];
        layerNorm<<<1, 32>>>(s.x, layer.attentionNorm, s.normed, width);
        linear(s.normed, layer.qkv, s.qkv);
        storeInCache<<<blocks, kBlockSize>>>(s.qkv, s.caches[i], step.position, width);
        attendToCache<<<width / kHeadWidth, 1024>>>(s.qkv, s.caches[i], step.position, s.attended);
        linear(s.attended, layer.projection, s.branch);
        addTo<<<blocks, kBlockSize>>>(s.x, s.branch, width);

        layerNorm<<<1, 32>>>(s.x, layer.mlpNorm, s.normed, width);
        linear(s.normed, layer.up, s.hidden);
        applyGelu<<<blocksFor(hidden, kBlockSize), kBlockSize>>>(s.hidden, hidden);
        linear(s.hidden, layer.down, s.branch);
        addTo<<<blocks, kBlockSize>>>(s.x, s.branch, width);
    }
    if (step.wantsLogits) {
        layerNorm<<<1, 32>>>(s.x, model.finalNorm, s.normed, width);
        linear(s.normed, model.head, s.logits);
    }
    PRIMER_CHECK_LAUNCH();
}

void launchToHalves(const float* in, half* out, int count) {
    roundToHalves<<<blocksFor(count / 2, kBlockSize), kBlockSize>>>(
        reinterpret_cast<const float2*>(in), reinterpret_cast<half2*>(out), count);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace gpt2
