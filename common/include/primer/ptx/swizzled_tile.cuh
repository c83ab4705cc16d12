// A tile of halves in shared memory, in the layout that ldmatrix, TMA and wgmma all work well with.
#pragma once

#include <cuda_fp16.h>

#include "primer/check.hpp"
#include "primer/ptx/guards.cuh"

namespace primer {
namespace ptx {

constexpr int kChunk = 8;   // halves in 16 bytes, the most that one thread moves at once
constexpr int kPanel = 64;  // halves in 128 bytes, which cover each of the 32 banks once

// The tile is cut into panels of 64 columns. Tensor cores read the same chunk of 8 rows at once,
// and in a plain array all 8 would lie in the same banks. So row r keeps chunk c at position
// c XOR (r % 8). This permutation is called a swizzle. Unlike padding, it wastes no memory.
// TMA and wgmma swizzle by address, in a pattern that repeats every 1024 bytes.
template <int kRows, int kColumns>
struct alignas(1024) SwizzledTile {
    static constexpr int kPanels = (kColumns + kPanel - 1) / kPanel;

    half panels[kPanels][kRows][kPanel];

    // `column` is a multiple of 8.
    __device__ half* chunkAt(unsigned row, unsigned column) {
        const unsigned position = (column % kPanel / kChunk) ^ (row % 8);
        return &panels[column / kPanel][row][position * kChunk];
    }
};

// The block's dynamic shared memory, as a T.
template <typename T>
__device__ T& dynamicShared() {
    extern __shared__ __align__(1024) unsigned char dynamicSharedBytes[];
    return *reinterpret_cast<T*>(dynamicSharedBytes);
}

// A kernel must ask before it is launched with more than 48 KiB of shared memory per block.
template <typename Kernel>
void allowSharedBytes(Kernel* kernel, size_t bytes) {
    PRIMER_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      static_cast<int>(bytes)));
}

}  // namespace ptx
}  // namespace primer
