#include <cstdio>
const float weights[3] = {1, 2, 3};
__global__ void k(const float* w, float* o) {
    o[threadIdx.x] = w[threadIdx.x];  // FAULT
}
int main() {
    float* p;
    cudaMallocManaged(&p, 12);
    k<<<1, 3>>>(weights, p);
    cudaDeviceSynchronize();
    printf("%g\n", p[2]);
}

// Expect host-pointer-used-in-a-kernel: host's constants
