// Sums over a warp and over a block. A kernel may call either as often as it likes.
#pragma once

namespace reduction {

// A shuffle reads another lane's register, with no memory and no barrier. All 32 lanes must call
// this, and lane 0 gets the sum.
inline __device__ float sumOverWarp(float value) {
    for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xffffffff, value, half);
    return value;
}

// All the threads of the block must call this, and thread 0 gets the sum. The block must have one
// dimension, and its size must be a multiple of 32.
inline __device__ float sumOverBlock(float value) {
    __shared__ float warpSums[32];
    value = sumOverWarp(value);
    if (threadIdx.x % 32 == 0) warpSums[threadIdx.x / 32] = value;
    __syncthreads();
    value = threadIdx.x < blockDim.x / 32 ? warpSums[threadIdx.x] : 0;
    __syncthreads();  // without this, the next call could overwrite a sum before it is read
    return threadIdx.x < 32 ? sumOverWarp(value) : 0;
}

}  // namespace reduction
