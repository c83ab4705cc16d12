#include <cstdio>
__global__ void add(int* p) {
    while (atomicCAS(p, 0, 1));
    atomicExch(p, 0);
    p[1] += 1;  // FAULT
    __threadfence();
}
int main() {
    int* p;
    cudaMallocManaged(&p, 8);
    p[0] = p[1] = 0;
    add<<<4, 64>>>(p);
    cudaDeviceSynchronize();
    printf("%d\n", p[1]);
}

// Expect race-on-global-memory
