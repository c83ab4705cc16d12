// The small kernels that the first three variants share, and helpers for all six.
#pragma once

#include "gpt2.hpp"
#include "primer/grid.hpp"

namespace gpt2 {

using primer::blocksFor;

constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kBlockSize = 256;

// Every lane gets the result.
inline __device__ float warpSum(float value) {
#pragma unroll
    for (int gap = 16; gap > 0; gap /= 2) value += __shfl_xor_sync(kAllLanes, value, gap);
    return value;
}

inline __device__ float warpMax(float value) {
#pragma unroll
    for (int gap = 16; gap > 0; gap /= 2)
        value = fmaxf(value, __shfl_xor_sync(kAllLanes, value, gap));
    return value;
}

// GPT-2's activation function. reference.cpp has the usual form, with tanh, which is equal to this.
inline __device__ float gelu(float x) {
    return __fdividef(x, 1 + __expf(-1.5957691216F * (x + 0.044715F * x * x * x)));
}

// These are in plain.cu.
__global__ void embed(const int* tokens, const float* ofToken, const float* ofPosition, float* x,
                      int width);
__global__ void layerNorm(const float* x, Norm norm, float* y, int width);
__global__ void matmul(const float* x, const float* w, float* y, int outputs, int inputs);
__global__ void addBias(float* y, const float* bias, int outputs);
__global__ void applyGelu(float* x, int count);
__global__ void addTo(float* x, const float* y, int count);

// These are in cached.cu.
__global__ void storeInCache(const float* qkv, KvCache cache, int position, int width);
__global__ void attendToCache(const float* qkv, KvCache cache, int position, float* out);

// This is in half.cu.
__global__ void embedHalves(const int* tokens, const half* ofToken, const float* ofPosition,
                            float* x, int width);

}  // namespace gpt2
