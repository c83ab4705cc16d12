// Tries a block that is too large, notices the error and retries with a legal size.
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void hello() {
    printf("hello from the device\n");
}

__global__ void squares(int* out, int n) {
    int i = threadIdx.x;
    if (i < n) out[i] = i * i;
}

int main() {
    const int n = 1024;
    int h[n], *d;
    hello<<<2, 2>>>();
    cudaDeviceSynchronize();

    cudaMalloc(&d, sizeof(h));
    cudaMemset(d, 0, sizeof(h));
    for (int threads = 1025; threads >= 1024; threads--) {
        squares<<<1, threads>>>(d, n);
        int failed = cudaGetLastError() != cudaSuccess;
        int cleared = cudaGetLastError() == cudaSuccess;
        cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
        long long sum = 0;
        for (int i = 0; i < n; i++) sum += h[i];
        printf("%d threads: failed %d, clear afterwards %d, sum %lld\n", threads, failed, cleared,
               sum);
    }
    cudaFree(d);
    return 0;
}
