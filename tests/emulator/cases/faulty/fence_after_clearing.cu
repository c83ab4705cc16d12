#include <cstdio>
__global__ void count(int* total) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;  // FAULT

    __threadfence();
    __syncthreads();
    atomicAdd(total, 1);  // FAULT
}
int main() {
    int* p;
    cudaMallocManaged(&p, 4);
    count<<<64, 32>>>(p);
    cudaDeviceSynchronize();
    printf("%d\n", *p);
}

// Expect race-on-global-memory
