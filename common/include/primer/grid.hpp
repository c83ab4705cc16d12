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

// As many blocks as the current device can keep running at once.
inline unsigned residentBlocks(unsigned threadsPerBlock) {
    const unsigned multiprocessors = deviceAttribute(cudaDevAttrMultiProcessorCount);
    const unsigned threadsEach = deviceAttribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    return multiprocessors * (threadsEach > threadsPerBlock ? threadsEach / threadsPerBlock : 1);
}

}  // namespace primer
