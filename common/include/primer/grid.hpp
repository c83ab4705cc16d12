// Works out how many blocks a launch needs.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "primer/check.hpp"

namespace primer {

constexpr size_t kMaxBlocks = 2147483647;  // in x
constexpr size_t kMaxBlocksInY = 65535;    // and in z

// A property of the current device.
inline int deviceAttribute(cudaDeviceAttr attribute) {
    int device = 0;
    int value = 0;
    PRIMER_CHECK(cudaGetDevice(&device));
    PRIMER_CHECK(cudaDeviceGetAttribute(&value, attribute, device));
    return value;
}

// Enough blocks to cover `items`, and at least one, since an empty grid is an error.
inline unsigned blocksFor(size_t items, size_t itemsPerBlock) {
    const size_t blocks = items == 0 ? 1 : (items - 1) / itemsPerBlock + 1;
    if (blocks > kMaxBlocks) {
        throw std::length_error("the launch needs " + std::to_string(blocks) +
                                " blocks, and the limit is " + std::to_string(kMaxBlocks) +
                                " blocks in x");
    }
    return static_cast<unsigned>(blocks);
}

// The rows of a matrix that one launch covers: those from `top` on.
struct Band {
    size_t top;
    dim3 blocks;
};

// A 2D grid with a block for each tile. Nearly always there is one band. A matrix with more than
// 65,535 rows of tiles needs several, and an empty one needs none.
inline std::vector<Band> bandsFor(size_t columns, size_t rows, size_t tileColumns,
                                  size_t tileRows) {
    std::vector<Band> bands;
    const size_t height = kMaxBlocksInY * tileRows;
    for (size_t top = 0; top < rows && columns > 0; top += height) {
        const unsigned down = blocksFor(rows - top < height ? rows - top : height, tileRows);
        bands.push_back({top, dim3(blocksFor(columns, tileColumns), down)});
    }
    return bands;
}

// The same in one launch: a grid that is too tall for y continues in z. Its kernel uses blockRow()
// in place of blockIdx.y, and must expect a few rows of blocks past the end.
inline dim3 gridFor(size_t columns, size_t rows, size_t tileColumns, size_t tileRows) {
    const unsigned down = blocksFor(rows, tileRows);
    const unsigned layers = blocksFor(down, kMaxBlocksInY);
    return {blocksFor(columns, tileColumns), blocksFor(down, layers), layers};
}

#ifdef __CUDACC__
inline __device__ size_t blockRow() {
    return size_t{blockIdx.z} * gridDim.y + blockIdx.y;
}
#endif

// How many blocks of a kernel the current device can hold at once. The occupancy API works this out
// for one multiprocessor, from the kernel's threads, registers and shared memory.
template <typename Kernel>
unsigned residentBlocks(Kernel* kernel, unsigned threadsPerBlock, size_t dynamicSharedBytes = 0) {
    int perMultiprocessor = 0;
    PRIMER_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &perMultiprocessor, kernel, static_cast<int>(threadsPerBlock), dynamicSharedBytes));
    // If not even one block fits, ask for one all the same, so that the launch reports why.
    return deviceAttribute(cudaDevAttrMultiProcessorCount) *
           (perMultiprocessor > 0 ? perMultiprocessor : 1);
}

// An estimate for when the kernel is not known. It counts only threads, so it can be too high.
inline unsigned residentBlocks(unsigned threadsPerBlock) {
    const unsigned multiprocessors = deviceAttribute(cudaDevAttrMultiProcessorCount);
    const unsigned threadsEach = deviceAttribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    return multiprocessors * (threadsEach > threadsPerBlock ? threadsEach / threadsPerBlock : 1);
}

}  // namespace primer
