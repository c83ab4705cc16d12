#include <cstdio>

__global__ void trace(float** rows, float* sum) {
    atomicAdd(sum, rows[threadIdx.x][threadIdx.x]);  // FAULT
}

int main() {
    float* rows[4];
    for (float*& row : rows) row = new float[4]{1, 2, 3, 4};
    float **deviceRows, *sum;
    cudaMalloc(&deviceRows, sizeof(rows));
    cudaMemcpy(deviceRows, rows, sizeof(rows), cudaMemcpyHostToDevice);
    cudaMallocManaged(&sum, sizeof(float));
    *sum = 0;
    trace<<<1, 4>>>(deviceRows, sum);
    cudaDeviceSynchronize();
    printf("%g\n", *sum);
}

// Expect host-pointer-used-in-a-kernel: pointers to rows
