// Fold a chain of 300 links from its far end, by recursion.
#include <cstdio>

constexpr int kLinks = 300;

__device__ __noinline__ unsigned fold(const int* next, int link) {
    if (link < 0) return 7;
    const unsigned rest = fold(next, next[link]); // FAULT
    return (rest * 31u) ^ (rest >> 3) ^ link;
}

__global__ void foldChains(const int* next, unsigned* result) {
    result[threadIdx.x] = fold(next, threadIdx.x);
}

int main() {
    int next[kLinks], *d_next;
    for (int i = 0; i < kLinks; i++) next[i] = i + 1 < kLinks ? i + 1 : -1;
    unsigned result[4] = {}, *d_result;
    cudaMalloc(&d_next, sizeof next);
    cudaMalloc(&d_result, sizeof result);
    cudaMemcpy(d_next, next, sizeof next, cudaMemcpyHostToDevice);
    foldChains<<<1, 4>>>(d_next, d_result); // FAULT
    printf("kernel: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
    cudaMemcpy(result, d_result, sizeof result, cudaMemcpyDeviceToHost);
    printf("%08x %08x %08x %08x\n", result[0], result[1], result[2], result[3]);
    cudaFree(d_next);
    cudaFree(d_result);
}

// Expect stack-overflow
