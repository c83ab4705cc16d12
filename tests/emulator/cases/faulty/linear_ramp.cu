// Fills a vector with evenly spaced values.
#include <stdio.h>

__global__ void rampPlusOffset(float* out, float slope, float offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = slope * i + offset;  // FAULT: out-of-bounds global write
}

int main() {
    const int n = 1000;
    float h[n], *d;
    cudaMalloc(&d, n * sizeof(float));
    rampPlusOffset<<<(n + 255) / 256, 256>>>(d, 0.5f, 3.0f);
    cudaMemcpy(h, d, n * sizeof(float), cudaMemcpyDeviceToHost);

    double sum = 0;
    for (int i = 0; i < n; i++) sum += h[i];
    printf("sum %.1f\n", sum);
    cudaFree(d);
    return 0;
}

// Expect out-of-bounds-global-write
