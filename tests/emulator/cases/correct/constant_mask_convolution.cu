// 1D convolution with the mask in constant memory and a haloed tile in shared memory.
#include <cuda_runtime.h>
#include <stdio.h>

#define N 1000
#define RADIUS 2
#define BLOCK 128

__constant__ int mask[2 * RADIUS + 1];
__device__ int result[N];
__device__ int offset = 7;
extern __shared__ int tile[];

__global__ void convolve(const int* in) {
    int first = blockIdx.x * blockDim.x;
    for (int k = threadIdx.x; k < blockDim.x + 2 * RADIUS; k += blockDim.x) {
        int src = first + k - RADIUS;
        tile[k] = (src >= 0 && src < N) ? in[src] : 0;
    }
    __syncthreads();

    int acc = offset;
    for (int k = 0; k <= 2 * RADIUS; k++) acc += mask[k] * tile[threadIdx.x + k];
    if (first + threadIdx.x < N) result[first + threadIdx.x] = acc;
}

int main() {
    int in[N], out[N], h_mask[] = {1, -2, 5, 3, -1};
    for (int i = 0; i < N; i++) in[i] = (i * 37) % 101;
    int* d_in;
    cudaMalloc(&d_in, sizeof(in));
    cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(mask, h_mask, sizeof(h_mask));

    for (int pass = 0; pass < 2; pass++) {
        convolve<<<(N + BLOCK - 1) / BLOCK, BLOCK, (BLOCK + 2 * RADIUS) * sizeof(int)>>>(d_in);
        cudaMemcpyFromSymbol(out, result, sizeof(out));
        int sum = 0;
        for (int i = 0; i < N; i++) sum += out[i] * (i % 5 + 1);
        printf("pass %d: checksum %d, edges %d %d\n", pass, sum, out[0], out[N - 1]);
        int next = -20;
        cudaMemcpyToSymbol(offset, &next, sizeof(int));
    }
    cudaFree(d_in);
    return 0;
}
