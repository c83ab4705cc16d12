// Variant 4: the GEMVs also do the normalisation, the bias, the GELU and the residual, and fill the
// cache. A layer then has 5 kernels instead of 15.
//
// Skip the griddepcontrol calls for now. They are for the next variant, which runs these kernels.
#include "gemv.cuh"

namespace gpt2 {
namespace {

template <int kRows, bool kNormalises, int kMaxThreads>
__global__ void __launch_bounds__(kMaxThreads) gemvFused(FusedGemv g) {
    // None of this depends on the kernel ahead, so it comes before loadInput, which waits for it.
    ptx::griddepcontrolLaunchDependents();
    uint4 weights[kRows];
    loadWeights(g.linear, weights);
    const int row = blockIdx.x * kRows + threadIdx.x;
    const bool hasRow = threadIdx.x < kRows && row < g.linear.outputs;
    const float bias = hasRow && g.linear.bias != nullptr ? g.linear.bias[row] : 0;
    const int position = g.epilogue == Epilogue::FillCache ? *g.position : 0;

    const Floats x = loadInput<kNormalises>(g);
    const float residual = hasRow && g.epilogue == Epilogue::AddToResidual ? g.out[row] : 0;
    float sums[roundUpToPowerOfTwo(kRows)] = {};
#pragma unroll
    for (int r = 0; r < kRows; ++r) sums[r] = dot(toFloats(weights[r]), x);
    const float total = sumOverBlock(sums);
    if (hasRow) storeOutput(g, row, total + bias + residual, position);
}

template <int kRows, bool kNormalises, int kMaxThreads>
void launch(const FusedGemv& g, const Step& step) {
    const EarlyLaunch config(blocksFor(g.linear.outputs, kRows), threadsFor(g.linear), step);
    if (step.startsEarly) setCommonCarveout(gemvFused<kRows, kNormalises, kMaxThreads>);
    PRIMER_CHECK(cudaLaunchKernelEx(&config, gemvFused<kRows, kNormalises, kMaxThreads>, g));
}

// It does not start early. So when any kernel of this step starts, the last step has ended.
__global__ void embedNewest(const int* tokens, const int* position, const half* ofToken,
                            const float* ofPosition, float* x, int width) {
    ptx::griddepcontrolLaunchDependents();
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < width)
        x[i] = float(ofToken[tokens[*position] * width + i]) + ofPosition[*position * width + i];
}

}  // namespace

// Blocks that do not fit on the GPU at once cannot load their weights early. Two of these branches
// give a block more rows, so that the largest GPT-2's qkv and down do fit on an H100 or an H200.
void launchHalfGemv(const FusedGemv& g, const Step& step) {
    const unsigned threads = threadsFor(g.linear);
    const unsigned rowsEach =
        blocksFor(g.linear.outputs, primer::deviceAttribute(cudaDevAttrMultiProcessorCount));
    if (g.norm.gain != nullptr && rowsEach > 2 * 16 && rowsEach <= 2 * 19) {
        launch<19, true, kMaxNormThreads>(g, step);  // a multiprocessor holds two such blocks
    } else if (g.norm.gain != nullptr) {
        launch<16, true, kMaxNormThreads>(g, step);
    } else if (threads > 512 && threads <= 896) {
        launch<13, false, 896>(g, step);  // it holds one, with no registers for more threads
    } else {
        launch<8, false, 1024>(g, step);
    }
}

// No argument of these kernels changes from one step to the next. They read the position from
// device memory. That is what lets graph.cu record them once.
void launchFused(const Model& model, const State& s, const Step& step) {
    const auto launchGemv = model.format == Format::Int8 ? launchInt8Gemv : launchHalfGemv;
    const int width = model.config.width;
    embedNewest<<<blocksFor(width, kBlockSize), kBlockSize, 0, step.stream>>>(
        s.tokens, s.position, static_cast<const half*>(model.head.weights), model.positionEmbedding,
        s.x, width);
    PRIMER_CHECK_LAUNCH();
    for (size_t i = 0; i < model.layers.size(); ++i) {
        const Layer& l = model.layers[i];
        launchGemv(
            {s.x, l.attentionNorm, l.qkv, Epilogue::FillCache, s.qkv, s.caches[i], s.position},
            step);
        launchFusedAttention(s, s.caches[i], width, step);
        launchGemv({s.attended, {}, l.projection, Epilogue::AddToResidual, s.x}, step);
        launchGemv({s.x, l.mlpNorm, l.up, Epilogue::Gelu, s.hidden}, step);
        launchGemv({s.hidden, {}, l.down, Epilogue::AddToResidual, s.x}, step);
    }
    if (step.wantsLogits)
        launchHalfGemv({s.x, model.finalNorm, model.head, Epilogue::Store, s.logits}, step);
}

// A new GPU can run code that was built for an older one, and that code would not wait.
bool canStartEarly() {
    cudaFuncAttributes attributes{};
    PRIMER_CHECK(cudaFuncGetAttributes(&attributes, embedNewest));
    return attributes.ptxVersion >= 90;
}

}  // namespace gpt2
