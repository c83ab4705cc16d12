#include <cstdio>
__global__ void k(const float* a, float* o) {
    float sum;                                // FAULT
    for (int i = 0; i < 4; i++) sum += a[i];  // FAULT
    o[threadIdx.x] = sum;                     // FAULT
}
int main() {
    float* p;
    cudaMallocManaged(&p, 68 * 4);
    for (int i = 0; i < 4; i++) p[i] = 1;
    k<<<1, 64>>>(p, p + 4);
    cudaDeviceSynchronize();
    printf("%g %g %g\n", p[4], p[5], p[67]);
}

// Expect use-of-an-uninitialised-variable: `sum`
