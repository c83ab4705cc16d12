// A prompt's GEMM with tensorMatmul's kernels, just as that lesson left them. They compute W times
// a matrix that has a column for each token, and store floats. So one small kernel must come before
// them, and one after.
#include "gemv.cuh"
#include "prefill.hpp"

namespace gpt2 {
namespace {

// In both kernels, a block has 32 x 8 threads, and takes 32 tokens of one panel. A thread takes one
// chunk. A warp has the same chunk of 32 tokens, so its accesses to the columns are coalesced.
__global__ void toColumns(Gemm g, half* columns, int pitch) {
    const int token = blockIdx.x * 32 + threadIdx.x;
    const int first = blockIdx.y * kHeadWidth + threadIdx.y * kChunk;
    if (token >= g.tokens) return;
    const Floats x =
        toFloats(*reinterpret_cast<const uint4*>(&g.in[indexInPanels(token, first, g.tokens)]));
    for (int i = 0; i < kChunk; ++i) columns[(first + i) * pitch + token] = __float2half(x.v[i]);
}

__global__ void applyEpilogue(Gemm g, const float* product, int pitch) {
    const int token = blockIdx.x * 32 + threadIdx.x;
    const int first = blockIdx.y * kHeadWidth + threadIdx.y * kChunk;
    if (token >= g.tokens) return;
    Floats y = loadChunk(g.linear.bias, g.linear.outputs, first / kChunk);
    for (int i = 0; i < kChunk; ++i) {
        y.v[i] += product[(first + i) * pitch + token];
        if (g.epilogue == Epilogue::Gelu) y.v[i] = gelu(y.v[i]);
    }
    g.store(token, first, toHalves(y));
}

// tensorMatmul's rows must start at multiples of 16 bytes.
size_t pitchFor(int tokens) {
    return size_t{kChunk} * blocksFor(tokens, kChunk);
}

}  // namespace

void UnfusedGemm::launch(const Gemm& g) {
    const Linear& l = g.linear;
    const size_t pitch = pitchFor(g.tokens);
    const unsigned across = blocksFor(g.tokens, 32);
    toColumns<<<dim3(across, l.inputs / kHeadWidth), dim3(32, 8)>>>(g, columns_.data(), pitch);
    PRIMER_CHECK_LAUNCH();
    multiply_({{static_cast<const half*>(l.weights), l.outputs, l.inputs, size_t(l.inputs)},
               {columns_.data(), l.inputs, g.tokens, pitch},
               {product_.data(), l.outputs, g.tokens, pitch},
               workspace_.data(),
               workspace_.size()});
    applyEpilogue<<<dim3(across, l.outputs / kHeadWidth), dim3(32, 8)>>>(g, product_.data(), pitch);
    PRIMER_CHECK_LAUNCH();
}

UnfusedGemm::UnfusedGemm(const Config& config, int mostTokens)
    : multiply_(lastAvailable(tensor_matmul::variants(), tensor_matmul::whySkipped)),
      columns_(mostOutputs(config) * pitchFor(mostTokens)),
      product_(columns_.size()),
      workspace_(tensor_matmul::workspaceFloatsFor(config.width, mostTokens)) {
    // compute-sanitizer would call the rows' padding uninitialised, and also all that TMA writes.
    columns_.poison();
    product_.poison();
    workspace_.poison();
}

}  // namespace gpt2
