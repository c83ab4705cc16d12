// The prompt's way through the model. With many tokens, each GEMV becomes a GEMM, and attention is
// that of the earlier lesson. The only other work in a layer is the kernel below.
#include "prefill.hpp"

#include "gemv.cuh"

namespace gpt2 {
namespace {

// x += branch, and then normed = norm(x). A block takes one token, and a thread one chunk of it.
// `branch` is the result of the attention or of the MLP. A GEMM that splits K leaves it as several
// arrays of partial sums, and `parts` says how many. Before the first layer, there are none.
__global__ void addAndNormalise(float* x, const half* branch, int parts, Norm norm, half* normed,
                                int width) {
    ptx::griddepcontrolLaunchDependents();
    const int tokens = gridDim.x;
    const int column = threadIdx.x * kChunk;
    const int index = indexInPanels(blockIdx.x, column, tokens);
    float* row = &x[blockIdx.x * width];
    const Floats gain = loadChunk(norm.gain, width, threadIdx.x);
    const Floats bias = loadChunk(norm.bias, width, threadIdx.x);
    ptx::griddepcontrolWait();

    Floats sum = loadChunk(row, width, threadIdx.x);
    uint4 added[kMaxSplits] = {};
#pragma unroll
    for (int part = 0; part < kMaxSplits; ++part) {
        if (part < parts && column < width)
            added[part] = *reinterpret_cast<const uint4*>(&branch[part * tokens * width + index]);
    }
#pragma unroll
    for (const uint4 halves : added) {
        const Floats floats = toFloats(halves);
        for (int i = 0; i < kChunk; ++i) sum.v[i] += floats.v[i];
    }
    const Floats result = normalise(sum, gain, bias, width, norm.epsilon);
    if (column >= width) return;
    *reinterpret_cast<uint4*>(&normed[index]) = toHalves(result);
    float4* ofThread = reinterpret_cast<float4*>(&row[column]);
    ofThread[0] = make_float4(sum.v[0], sum.v[1], sum.v[2], sum.v[3]);
    ofThread[1] = make_float4(sum.v[4], sum.v[5], sum.v[6], sum.v[7]);
}

// The tensor cores need an Int8 model's weights as halves. A block takes one row.
__global__ void dequantise(Linear l, half2* out) {
    const int pairs = l.inputs / 2;
    const float scale = l.scales[blockIdx.x];
    for (int k = threadIdx.x; k < pairs; k += blockDim.x) {
        const char2 pair = static_cast<const char2*>(l.weights)[blockIdx.x * pairs + k];
        out[blockIdx.x * pairs + k] = __floats2half2_rn(scale * pair.x, scale * pair.y);
    }
}

}  // namespace

void Prefill::launch(const State& s, int tokens) {
    const int width = model_.config.width;
    const half* q = qkv_.data();
    const half* k = q + width * tokens;
    const half* v = k + width * tokens;
    const attention::Shape heads{width / kHeadWidth, tokens, kHeadWidth, /*causal=*/true};
    const EarlyLaunch config(tokens, threadsFor(model_.head), step_);
    const auto addBranch = [&](int parts, const Norm& norm) {
        PRIMER_CHECK(cudaLaunchKernelEx(&config, addAndNormalise, x_.data(), branch_.data(), parts,
                                        norm, normed_.data(), width));
    };

    embedHalves<<<tokens, kBlockSize>>>(s.tokens, static_cast<const half*>(model_.head.weights),
                                        model_.positionEmbedding, x_.data(), width);
    PRIMER_CHECK_LAUNCH();
    int parts = 0;
    for (size_t i = 0; i < model_.layers.size(); ++i) {
        const Layer& l = model_.layers[i];
        const Linear nextQkv = i + 1 < model_.layers.size() ? model_.layers[i + 1].qkv : Linear{};
        addBranch(parts, l.attentionNorm);
        multiply({normed_.data(), l.qkv, Epilogue::FillCache, qkv_.data(), tokens, l.projection,
                  s.caches[i]});
        attend_({q, k, v, attended_.data(), heads, nullptr}, nullptr);
        parts = multiply({attended_.data(), l.projection, Epilogue::AddToResidual, branch_.data(),
                          tokens, l.up});

        addBranch(parts, l.mlpNorm);
        multiply({normed_.data(), l.up, Epilogue::Gelu, hidden_.data(), tokens, l.down});
        parts = multiply(
            {hidden_.data(), l.down, Epilogue::AddToResidual, branch_.data(), tokens, nextQkv});
    }
    addBranch(parts, model_.finalNorm);  // for x alone: the head normalises its own input

    // Only the last token's logits are wanted, so the head is a GEMV again.
    const float* last = x_.data() + (tokens - 1) * width;
    launchHalfGemv({last, model_.finalNorm, model_.head, Epilogue::Store, s.logits}, step_);
}

// Returns how many parts the result has.
int Prefill::multiply(Gemm g) {
    Step step = step_;
    if (model_.format == Format::Int8) {
        dequantise<<<g.linear.outputs, 128>>>(g.linear, reinterpret_cast<half2*>(weights_.data()));
        PRIMER_CHECK_LAUNCH();
        g.linear.weights = weights_.data();
        g.next = {};
        step.startsEarly = false;  // these weights do come from the kernel ahead
    }
    if (!unfused_) return launchFusedGemm(g, step);
    unfused_->launch(g);
    return 1;
}

Prefill::Prefill(const Model& model, int mostTokens, bool wantsFusedGemms)
    : model_(model),
      attend_(lastAvailable(attention::variants(), attention::whySkipped)),
      x_(size_t(model.config.width) * mostTokens),
      normed_(x_.size()),
      qkv_(3 * x_.size()),
      attended_(x_.size()),
      hidden_(size_t(model.config.hidden) * mostTokens),
      branch_(kMaxSplits * x_.size()),
      weights_(model.format == Format::Int8 ? mostOutputs(model.config) * model.config.width : 0) {
    const bool hasHopper = tensor_matmul::whySkipped(tensor_matmul::variants().back()).empty();
    if (!wantsFusedGemms || !hasHopper)
        unfused_ = std::make_unique<UnfusedGemm>(model.config, mostTokens);
    step_.startsEarly = canStartEarly();
    // TMA may write this. compute-sanitizer does not see that, and would call it uninitialised.
    attended_.poison();
}

double Prefill::bytesFor(const Config& config, int mostTokens) {
    // For each token: x_ is floats, and normed_, qkv_, attended_, branch_ and hidden_ are halves.
    const double halves = (1 + 3 + 1 + kMaxSplits) * config.width + config.hidden;
    const double own = sizeof(float) * config.width + sizeof(half) * halves;
    const double unfused = (sizeof(half) + sizeof(float)) * mostOutputs(config);
    return (own + unfused) * (mostTokens + kChunk) + 2.0 * mostOutputs(config) * config.width +
           4.0 * tensor_matmul::workspaceFloatsFor(config.width, mostTokens);
}

}  // namespace gpt2
