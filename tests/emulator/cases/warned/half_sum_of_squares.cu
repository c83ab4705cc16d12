// Scale a signal so that its root mean square is 1.
// Every sample, and every sample's square, fits in a half.
#include <cstdio>
#include <cuda_fp16.h>

constexpr int kCount = 256;

__global__ void normalise(half* signal) {
    half energy = __float2half(0.0f);
    for (int i = threadIdx.x; i < kCount; i += 32) energy = __hfma(signal[i], signal[i], energy);
    for (int step = 16; step > 0; step /= 2) energy = __hadd(energy, __shfl_xor_sync(0xffffffff, energy, step)); // FAULT
    const float scale = rsqrtf(__half2float(energy) / kCount);
    for (int i = threadIdx.x; i < kCount; i += 32) signal[i] = __float2half(__half2float(signal[i]) * scale);
}

int main() {
    half signal[kCount], *d_signal;
    for (int i = 0; i < kCount; i++) signal[i] = __float2half(20.0f + i % 16);
    cudaMalloc(&d_signal, sizeof signal);
    cudaMemcpy(d_signal, signal, sizeof signal, cudaMemcpyHostToDevice);
    normalise<<<1, 32>>>(d_signal);
    cudaMemcpy(signal, d_signal, sizeof signal, cudaMemcpyDeviceToHost);
    printf("smallest %.2f, largest %.2f\n", __half2float(signal[0]), __half2float(signal[15]));
    cudaFree(d_signal);
}

// Expect half-overflow
