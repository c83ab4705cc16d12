#include <cmath>
#include <cstdio>

__global__ void pageOfLine(int* pages, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) pages[i] = i / 40 + 1;
}

int main() {
    const int n = 1000, threads = 256;
    int pages[n];
    int* onDevice;
    cudaMalloc(&onDevice, sizeof(pages));
    int blocks = ceil(n / threads);                                      // FAULT
    pageOfLine<<<blocks, threads>>>(onDevice, n);                        // FAULT
    cudaMemcpy(pages, onDevice, sizeof(pages), cudaMemcpyDeviceToHost);  // FAULT
    printf("%d %d\n", pages[0], pages[n - 1]);
    cudaFree(onDevice);
}

// Expect copy-of-uninitialised-device-memory: Round the number of blocks up
