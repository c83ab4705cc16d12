// Prefill: takes all the tokens of a prompt through the model at once, on the tensor cores.
#pragma once

#include <memory>

#include "../attention/attention.hpp"
#include "../tensorMatmul/tensor_matmul.hpp"
#include "gpt2.hpp"
#include "primer/buffer.hpp"

namespace gpt2 {

// The prompt's arrays of halves are cut into panels of 64 columns, and are panels x tokens x 64.
// A panel is one head for attention, and one K tile for a GEMM. So both can use the same arrays.
inline __host__ __device__ int indexInPanels(int token, int column, int tokens) {
    return (column / kHeadWidth * tokens + token) * kHeadWidth + column % kHeadWidth;
}

// For each token, out = W in + bias. The weights are halves.
struct Gemm {
    const half* in;
    Linear linear;
    Epilogue epilogue;  // with AddToResidual, it is the next kernel that adds `out` to x
    half* out;
    int tokens;
    Linear next;         // the next GEMM's matrix, to prefetch into the L2 cache, or none
    KvCache cache = {};  // for FillCache

    // Stores 8 halves of one token's row.
    __device__ void store(int token, int column, uint4 halves) const {
        *reinterpret_cast<uint4*>(&out[indexInPanels(token, column, tokens)]) = halves;
        const int width = linear.inputs;
        if (epilogue != Epilogue::FillCache || column < width) return;
        half* to = column < 2 * width ? &cache.keys[cache.indexOf(token, column - width)]
                                      : &cache.values[cache.indexOf(token, column - 2 * width)];
        *reinterpret_cast<uint4*>(to) = halves;
    }
};

// Runs a Gemm with tensorMatmul's own kernels, on any GPU. It is in prefill_gemm.cu.
class UnfusedGemm {
public:
    UnfusedGemm(const Config& config, int mostTokens);
    void launch(const Gemm& g);

private:
    tensor_matmul::Launch* multiply_;
    primer::DeviceBuffer<half> columns_;
    primer::DeviceBuffer<float> product_;
    primer::DeviceBuffer<float> workspace_;
};

// Runs a Gemm as one kernel, on Hopper. It is in prefill_fused_gemm.cu. With AddToResidual it may
// split K, and `out` then has several arrays of partial sums. It returns how many.
constexpr int kMaxSplits = 4;
int launchFusedGemm(const Gemm& g, const Step& step);

class Prefill {
public:
    // The model is in Half or in Int8, and must outlive this.
    Prefill(const Model& model, int mostTokens, bool wantsFusedGemms);

    // Queues the work that fills the caches, and gives the last token's logits.
    void launch(const State& s, int tokens);

    // The most device memory that the constructor takes.
    static double bytesFor(const Config& config, int mostTokens);

private:
    int multiply(Gemm g);

    const Model& model_;
    attention::Launch* attend_;
    std::unique_ptr<UnfusedGemm> unfused_;  // null if the GEMMs are fused
    Step step_{0, true};

    primer::DeviceBuffer<float> x_;  // tokens x width, with no panels
    primer::DeviceBuffer<half> normed_;
    primer::DeviceBuffer<half> qkv_;
    primer::DeviceBuffer<half> attended_;
    primer::DeviceBuffer<half> hidden_;
    primer::DeviceBuffer<half> branch_;
    primer::DeviceBuffer<half> weights_;  // one matrix of an Int8 model
};

// A lesson's last variant that can run here.
template <typename Variant>
auto lastAvailable(const std::vector<Variant>& variants, std::string whySkipped(const Variant&)) {
    auto variant = variants.rbegin();
    while (variant + 1 != variants.rend() && !whySkipped(*variant).empty()) ++variant;
    return variant->launch;
}

}  // namespace gpt2
