// Works out how many blocks a launch needs.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <stdexcept>
#include <string>

#include "primer/check.hpp"

namespace primer {

constexpr size_t kMaxBlocks = 2147483647;  // in x; y and z stop at 65,535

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
                                " blocks a grid in x");
    }
    return static_cast<unsigned>(blocks);
}

// A 2D grid of tiles. y stops at 65,535, so a taller grid carries on in z: kernels use blockRow()
// for blockIdx.y, and must expect a few rows of blocks past the end.
inline dim3 gridFor(size_t columns, size_t rows, size_t tileColumns, size_t tileRows) {
    const unsigned down = blocksFor(rows, tileRows);
    const unsigned layers = blocksFor(down, 65535);
    return {blocksFor(columns, tileColumns), blocksFor(down, layers), layers};
}

#ifdef __CUDACC__
inline __device__ size_t blockRow() {
    return size_t{blockIdx.z} * gridDim.y + blockIdx.y;
}
#endif

// As many blocks as the current device can keep running at once.
inline unsigned residentBlocks(unsigned threadsPerBlock) {
    const unsigned multiprocessors = deviceAttribute(cudaDevAttrMultiProcessorCount);
    const unsigned threadsEach = deviceAttribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    return multiprocessors * (threadsEach > threadsPerBlock ? threadsEach / threadsPerBlock : 1);
}

}  // namespace primer
