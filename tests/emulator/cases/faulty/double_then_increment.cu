// Two-step pipeline: doubles a vector, then adds one.
#include <cstdio>

__global__ void twice(const int* in, int* out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

__global__ void plusOne(const int* in, int* out) {
    out[threadIdx.x] = in[threadIdx.x] + 1;  // FAULT: use after cudaFree
}

int main() {
    const int n = 128;
    int h[n], *dIn, *dTemp, *dOut;
    for (int i = 0; i < n; i++) h[i] = i;
    cudaMalloc(&dIn, sizeof(h));
    cudaMalloc(&dTemp, sizeof(h));
    cudaMalloc(&dOut, sizeof(h));
    cudaMemcpy(dIn, h, sizeof(h), cudaMemcpyHostToDevice);

    twice<<<1, n>>>(dIn, dTemp);
    cudaDeviceSynchronize();
    cudaFree(dIn);
    cudaFree(dTemp);
    plusOne<<<1, n>>>(dTemp, dOut);  // FAULT: use after cudaFree

    cudaMemcpy(h, dOut, sizeof(h), cudaMemcpyDeviceToHost);
    printf("h[5] %d, h[127] %d\n", h[5], h[127]);
    cudaFree(dOut);
    return 0;
}

// Expect use-after-free
