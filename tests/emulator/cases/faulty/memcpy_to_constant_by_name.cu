#include <cstdio>
__constant__ int c[4];
__global__ void k(int* o) {
    *o = c[1];
}
int main() {
    int h[4] = {1, 2, 3, 4}, *o;
    cudaMallocManaged(&o, 4);
    cudaMemcpy(c, h, 16, cudaMemcpyHostToDevice);  // FAULT
    k<<<1, 1>>>(o);
    cudaDeviceSynchronize();
    printf("%d\n", *o);
}

// Expect cuda-error: cudaMemcpyToSymbol
