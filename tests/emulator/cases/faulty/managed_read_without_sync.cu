#include <cstdio>

__global__ void addTip(int* bills, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) bills[i] += bills[i] / 10;
}

int main() {
    const int n = 500;
    int* bills;
    cudaMallocManaged(&bills, n * sizeof(int));
    for (int i = 0; i < n; i++) bills[i] = 100 + i;
    addTip<<<2, 256>>>(bills, n);  // FAULT
    int total = 0;
    for (int i = 0; i < n; i++) total += bills[i];  // FAULT
    printf("total %d\n", total);
    cudaFree(bills);
}

// Expect missing-wait-on-the-host: cudaDeviceSynchronize
