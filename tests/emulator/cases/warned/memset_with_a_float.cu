#include <cstdio>

__global__ void grow(float* factors) {
    factors[threadIdx.x] *= 1.0f + threadIdx.x / 100.0f;
}

int main() {
    const int n = 32;
    float factors[n];
    float* onDevice;
    cudaMalloc(&onDevice, sizeof(factors));
    cudaMemset(onDevice, 1.0f, sizeof(factors));  // FAULT
    grow<<<1, n>>>(onDevice);
    cudaMemcpy(factors, onDevice, sizeof(factors), cudaMemcpyDeviceToHost);
    printf("%.2f %.2f\n", factors[0], factors[25]);
    cudaFree(onDevice);
}

// Expect float-given-to-memset
