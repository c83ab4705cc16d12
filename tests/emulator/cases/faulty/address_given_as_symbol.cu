#include <cstdio>

__constant__ float gain;

__global__ void show() {
    printf("%g\n", gain);
}

int main() {
    const float wanted = 2;
    cudaMemcpyToSymbol(&gain, &wanted, sizeof(wanted));  // FAULT
    show<<<1, 1>>>();
    cudaDeviceSynchronize();
}

// Expect cuda-error: no & in front
