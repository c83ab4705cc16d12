// A column of padding takes away the alignment of every row but each fourth.
#include <cstdio>

__global__ void copyThroughTile(const float4* in, float* out) {
    __shared__ __align__(16) float tile[8][33];
    const int row = threadIdx.x / 8;
    const int column = threadIdx.x % 8 * 4;
    *reinterpret_cast<float4*>(&tile[row][column]) = in[threadIdx.x];  // FAULT
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x % 8][threadIdx.x / 8];
}

int main() {
    float4* in = nullptr;
    float* out = nullptr;
    cudaMalloc(&in, 64 * sizeof(float4));
    cudaMalloc(&out, 64 * sizeof(float));
    cudaMemset(in, 0, 64 * sizeof(float4));
    copyThroughTile<<<1, 64>>>(in, out);
    std::printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

// Expect misaligned-access
