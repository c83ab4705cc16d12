#include <cstdio>
#include <cstdlib>

__global__ void oddNumbers(int* out) {
    out[threadIdx.x] = 2 * threadIdx.x + 1;
}

int main() {
    const int n = 64;
    int *onHost, *onDevice;
    cudaMallocHost(&onHost, n * sizeof(int));
    cudaMalloc(&onDevice, n * sizeof(int));
    oddNumbers<<<1, n>>>(onDevice);
    cudaMemcpy(onHost, onDevice, n * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d %d\n", onHost[0], onHost[n - 1]);
    cudaFree(onDevice);
    free(onHost);  // FAULT
}

// Expect wrong-function-to-free-memory: cudaFreeHost
