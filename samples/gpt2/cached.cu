// Variant 2: a KV cache. A token never sees later ones, so its keys and values never change. If
// they are kept, only the newest token has to go through the model.
#include "layers.cuh"

namespace gpt2 {

__global__ void storeInCache(const float* qkv, KvCache cache, int position, int width) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= width) return;
    cache.keys[cache.indexOf(position, column)] = __float2half(qkv[width + column]);
    cache.values[cache.indexOf(position, column)] = __float2half(qkv[2 * width + column]);
}

// Decode attention: one query against all the keys. A block takes one head. With only one query,
// the work to share out is the keys. Each warp takes some, and their results are then merged.
__global__ void attendToCache(const float* qkv, KvCache cache, int position, float* out) {
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;
    const int warps = blockDim.x / 32;
    const int column = blockIdx.x * kHeadWidth + lane;
    const float* query = &qkv[column];
    float maximum = -INFINITY;
    float sum = 0;
    float result[2] = {};
    for (int s = warp; s <= position; s += warps) {
        const half* key = &cache.keys[cache.indexOf(s, column)];
        const half* value = &cache.values[cache.indexOf(s, column)];
        const float score =
            warpSum(query[0] * float(key[0]) + query[32] * float(key[32])) * kScoreScale;
        const float newMaximum = fmaxf(maximum, score);
        const float rescale = expf(maximum - newMaximum);
        const float weight = expf(score - newMaximum);
        maximum = newMaximum;
        sum = sum * rescale + weight;
        for (int i = 0; i < 2; ++i) result[i] = result[i] * rescale + weight * float(value[32 * i]);
    }

    __shared__ float maxima[32], sums[32], results[32][kHeadWidth];
    if (lane == 0) {
        maxima[warp] = maximum;
        sums[warp] = sum;
    }
    for (int i = 0; i < 2; ++i) results[warp][lane + 32 * i] = result[i];
    __syncthreads();
    if (threadIdx.x >= kHeadWidth) return;

    // Each warp's weights used its own maximum. One factor for each brings them to the same scale.
    for (int w = 0; w < warps; ++w) maximum = fmaxf(maximum, maxima[w]);
    float merged = 0;
    sum = 0;
    for (int w = 0; w < warps; ++w) {
        const float rescale = expf(maxima[w] - maximum);
        sum += rescale * sums[w];
        merged += rescale * results[w][threadIdx.x];
    }
    out[blockIdx.x * kHeadWidth + threadIdx.x] = merged / sum;
}

namespace {

void linear(const float* x, const Linear& l, float* y) {
    matmul<<<blocksFor(l.outputs, 8), dim3(32, 8)>>>(x, static_cast<const float*>(l.weights), y,
                                                     l.outputs, l.inputs);
    if (l.bias == nullptr) return;
    addBias<<<blocksFor(l.outputs, kBlockSize), kBlockSize>>>(y, l.bias, l.outputs);
}

}  // namespace

void launchCached(const Model& model, const State& s, const Step& step) {
    const int width = model.config.width;
    const int hidden = model.config.hidden;
    const unsigned blocks = blocksFor(width, kBlockSize);

    embed<<<1, kBlockSize>>>(&s.tokens[step.position],
                             static_cast<const float*>(model.head.weights),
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

}  // namespace gpt2
