// Prints some triangular numbers.
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void triangular(int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i * (i + 1) / 2;
}

int main() {
    const int n = 100;
    int* d_out;
    cudaMalloc(&d_out, n * sizeof(int));
    triangular<<<1, 128>>>(d_out, n);
    cudaDeviceSynchronize();

    for (int i = 0; i < n; i += 25)
        printf("T(%d) = %d\n", i, d_out[i]);  // FAULT: device pointer dereferenced on the host
    cudaFree(d_out);
    return 0;
}

// Expect device-pointer-used-on-the-host
