#include <cstdio>
__global__ void k(int* o) {
    __shared__ int a[10240];
    extern __shared__ int b[];
    a[threadIdx.x] = 1;
    b[threadIdx.x] = 2;
    __syncthreads();
    o[threadIdx.x] = a[threadIdx.x ^ 1] + b[threadIdx.x ^ 1];
}
int main() {
    int* o;
    cudaMalloc(&o, 128);
    k<<<1, 32, 40960>>>(o);  // FAULT
    cudaDeviceSynchronize();
    cudaFree(o);
    puts("done");
}

// Expect launch-refused: 40960 static bytes
