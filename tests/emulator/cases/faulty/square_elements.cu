// Squares every element of a vector.
#include <cuda_runtime.h>
#include <stdio.h>

#define N 256

__global__ void square(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int v = in[i];  // FAULT: out-of-bounds global read
        out[i] = v * v;
    }
}

int main() {
    int in[N], out[N] = {0}, *d_in, *d_out;
    for (int i = 0; i < N; i++) in[i] = i;
    int inputSize = N;  // FAULT: out-of-bounds global read
    cudaMalloc((void**)&d_in, inputSize);
    cudaMalloc((void**)&d_out, N * sizeof(int));
    cudaMemcpy(d_in, in, inputSize, cudaMemcpyHostToDevice);
    square<<<2, 128>>>(d_in, d_out, N);
    cudaMemcpy(out, d_out, N * sizeof(int), cudaMemcpyDeviceToHost);
    printf("out[10] %d, out[200] %d\n", out[10], out[200]);
    cudaFree(d_in);
    cudaFree(d_out);
    return 0;
}

// Expect out-of-bounds-global-read
