// Variant 5: for rows that are too long for registers. The next part of the row waits in shared
// memory. Only the part that fits in neither is read a second time.
#include <algorithm>

#include "primer/grid.hpp"
#include "quads.cuh"

namespace softmax {
namespace {

constexpr unsigned kThreads = 1024;
constexpr int kQuads = 8;  // that each thread keeps in registers
constexpr int kBatch = 4;  // quads that a thread loads before it uses any of them
constexpr int kBlocksAtOnce = 1;
constexpr size_t kQuadsInRegisters = kQuads * kThreads;

__global__ void __launch_bounds__(kThreads, kBlocksAtOnce)
    softmaxOnChip(Matrices m, unsigned roomInShared) {
    // Each thread reads back only the quads that it put here, so they need no barrier.
    extern __shared__ float4 kept[];
    const Row row(m, blockIdx.x);
    const size_t rest = row.quads() > kQuadsInRegisters ? row.quads() - kQuadsInRegisters : 0;

    Partial own;
    for (size_t first = threadIdx.x; first < rest; first += kBatch * kThreads) {
        float4 quads[kBatch];
#pragma unroll
        for (int q = 0; q < kBatch; ++q)
            quads[q] = row.load(kQuadsInRegisters + first + q * kThreads);
#pragma unroll
        for (int q = 0; q < kBatch; ++q) {
            if (first + q * kThreads < roomInShared) kept[first + q * kThreads] = quads[q];
            own.raiseTo(maximumOf(quads[q]));
            own.sum += sumOf(expOf(quads[q], own.maximum));
        }
    }
    const HeldValues<kQuads> held(row);
    own.merge(held.partial());

    const Partial whole = mergeOverRow(own);
    held.store(row, whole);
    const float scale = whole.reciprocalOfSum();
#pragma unroll kBatch
    for (size_t i = threadIdx.x; i < rest; i += kThreads) {
        const float4 quad = i < roomInShared ? kept[i] : row.load(kQuadsInRegisters + i);
        row.store(kQuadsInRegisters + i, times(expOf(quad, whole.maximum), scale));
    }
}

}  // namespace

void launchOnChip(const Matrices& m, cudaStream_t stream) {
    if (m.columns <= kMostColumnsInRegisters || m.rows == 0) return launchRegisters(m, stream);

    // mergeOverRow needs a little of the shared memory too.
    const size_t available =
        primer::deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / kBlocksAtOnce - 1024;
    const size_t room = std::min(m.columns / 4 - kQuadsInRegisters, available / sizeof(float4));
    // A kernel must ask before it is launched with more than 48 KiB.
    PRIMER_CHECK(cudaFuncSetAttribute(softmaxOnChip, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      int(available)));
    softmaxOnChip<<<primer::blocksFor(m.rows, 1), kThreads, room * sizeof(float4), stream>>>(
        m, unsigned(room));
    PRIMER_CHECK_LAUNCH();
}

}  // namespace softmax
