// Adds up each row of a matrix, one thread per row.
#include <cuda_runtime.h>
#include <stdio.h>

#define ROWS 64
#define COLS 20

__global__ void rowSums(const float* m, float* sums) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= ROWS) return;
    for (int c = 0; c < COLS; c++) sums[r] += m[r * COLS + c];  // FAULT: uninitialised global read
}

int main() {
    float m[ROWS * COLS], sums[ROWS] = {0}, *d_m, *d_sums;
    for (int i = 0; i < ROWS * COLS; i++) m[i] = i % 9;
    cudaMalloc(&d_m, sizeof(m));
    cudaMalloc(&d_sums, sizeof(sums));
    cudaMemcpy(d_m, m, sizeof(m), cudaMemcpyHostToDevice);
    rowSums<<<2, 32>>>(d_m, d_sums);
    cudaMemcpy(sums, d_sums, sizeof(sums), cudaMemcpyDeviceToHost);
    printf("first row %.0f, last row %.0f\n", sums[0], sums[ROWS - 1]);
    cudaFree(d_m);
    cudaFree(d_sums);
    return 0;
}

// Expect read-of-uninitialised-global-memory
