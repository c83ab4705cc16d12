// Variant 1: a small kernel for each line of reference.cpp. For every new token, it takes the whole
// text through the model again. Each array has a row for each token.
#include "layers.cuh"

namespace gpt2 {

// A block takes one token.
__global__ void embed(const int* tokens, const float* ofToken, const float* ofPosition, float* x,
                      int width) {
    const int t = blockIdx.x;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        x[t * width + i] = ofToken[tokens[t] * width + i] + ofPosition[t * width + i];
}

// A block is one warp, and takes one token.
__global__ void layerNorm(const float* x, Norm norm, float* y, int width) {
    const float* row = &x[blockIdx.x * width];
    float sum = 0;
    for (int i = threadIdx.x; i < width; i += 32) sum += row[i];
    const float mean = warpSum(sum) / width;
    float squares = 0;
    for (int i = threadIdx.x; i < width; i += 32) squares += (row[i] - mean) * (row[i] - mean);
    const float scale = rsqrtf(warpSum(squares) / width + norm.epsilon);
    for (int i = threadIdx.x; i < width; i += 32)
        y[blockIdx.x * width + i] = (row[i] - mean) * scale * norm.gain[i] + norm.bias[i];
}

// A warp computes one output of one token. A block is 32 x 8 threads, so it has 8 warps.
__global__ void matmul(const float* x, const float* w, float* y, int outputs, int inputs) {
    const int n = blockIdx.x * blockDim.y + threadIdx.y;
    const int t = blockIdx.y;
    if (n >= outputs) return;
    float sum = 0;
    for (int k = threadIdx.x; k < inputs; k += 32) sum += w[n * inputs + k] * x[t * inputs + k];
    sum = warpSum(sum);
    if (threadIdx.x == 0) y[t * outputs + n] = sum;
}

__global__ void addBias(float* y, const float* bias, int outputs) {
    const int n = blockIdx.x * blockDim.x + threadIdx.x;
    if (n < outputs) y[blockIdx.y * outputs + n] += bias[n];
}

__global__ void applyGelu(float* x, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) x[i] = gelu(x[i]);
}

__global__ void addTo(float* x, const float* y, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) x[i] += y[i];
}

namespace {

// A warp takes one head of one token, with the online softmax. A lane has two of the 64 columns.
__global__ void attend(const float* qkv, float* out, int width) {
    const int t = blockIdx.y;
    const int column = blockIdx.x * kHeadWidth + threadIdx.x;
    const float* query = &qkv[t * 3 * width + column];
    float maximum = -INFINITY;
    float sum = 0;
    float result[2] = {};
    for (int s = 0; s <= t; ++s) {
        const float* key = &qkv[s * 3 * width + width + column];
        const float* value = key + width;
        const float score = warpSum(query[0] * key[0] + query[32] * key[32]) * kScoreScale;
        const float newMaximum = fmaxf(maximum, score);
        const float rescale = expf(maximum - newMaximum);
        const float weight = expf(score - newMaximum);
        maximum = newMaximum;
        sum = sum * rescale + weight;
        for (int i = 0; i < 2; ++i) result[i] = result[i] * rescale + weight * value[32 * i];
    }
    for (int i = 0; i < 2; ++i) out[t * width + column + 32 * i] = result[i] / sum;
}

void linear(const float* x, const Linear& l, float* y, int tokens) {
    matmul<<<dim3(blocksFor(l.outputs, 8), tokens), dim3(32, 8)>>>(
        x, static_cast<const float*>(l.weights), y, l.outputs, l.inputs);
    if (l.bias == nullptr) return;
    addBias<<<dim3(blocksFor(l.outputs, kBlockSize), tokens), kBlockSize>>>(y, l.bias, l.outputs);
}

}  // namespace

void launchPlain(const Model& model, const State& s, const Step& step) {
    if (!step.wantsLogits) return;  // nothing is kept from one step to the next
    const int tokens = step.position + 1;
    const int width = model.config.width;
    const int inX = tokens * width;
    const int inHidden = tokens * model.config.hidden;

    embed<<<tokens, kBlockSize>>>(s.tokens, static_cast<const float*>(model.head.weights),
                                  model.positionEmbedding, s.x, width);
    for (const Layer& layer : model.layers) {
        layerNorm<<<tokens, 32>>>(s.x, layer.attentionNorm, s.normed, width);
        linear(s.normed, layer.qkv, s.qkv, tokens);
        attend<<<dim3(width / kHeadWidth, tokens), 32>>>(s.qkv, s.attended, width);
        linear(s.attended, layer.projection, s.branch, tokens);
        addTo<<<blocksFor(inX, kBlockSize), kBlockSize>>>(s.x, s.branch, inX);

        layerNorm<<<tokens, 32>>>(s.x, layer.mlpNorm, s.normed, width);
        linear(s.normed, layer.up, s.hidden, tokens);
        applyGelu<<<blocksFor(inHidden, kBlockSize), kBlockSize>>>(s.hidden, inHidden);
        linear(s.hidden, layer.down, s.branch, tokens);
        addTo<<<blocksFor(inX, kBlockSize), kBlockSize>>>(s.x, s.branch, inX);
    }
    layerNorm<<<1, 32>>>(&s.x[step.position * width], model.finalNorm, s.normed, width);
    linear(s.normed, model.head, s.logits, 1);
    PRIMER_CHECK_LAUNCH();  // an error waits until it is read, so this checks all the launches
}

}  // namespace gpt2
