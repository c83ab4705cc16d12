#include <cstdio>
__global__ void k(const float* a, float* b, int w) {
    *(float4*)(b + threadIdx.x * w) = *(const float4*)(a + threadIdx.x * w);  // FAULT
}
int main() {
    float* p;
    cudaMalloc(&p, 512);
    cudaMemset(p, 0, 512);
    k<<<1, 4>>>(p, p + 64, 6);
    cudaDeviceSynchronize();
    puts("ok");
}

// Expect misaligned-access
