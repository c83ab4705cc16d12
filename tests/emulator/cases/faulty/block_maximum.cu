// Finds the largest value in each block of an array.
#include <cstdio>

__global__ void blockMax(const int* in, int* out) {
    __shared__ int values[128];
    values[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];  // FAULT: out-of-bounds shared
    __syncthreads();
    if (threadIdx.x == 0) {
        int best = values[0];
        for (int k = 1; k < 128; k++) best = max(best, values[k]);
        out[blockIdx.x] = best;
    }
}

int main() {
    const int blocks = 4, threads = 160, n = blocks * threads;
    int in[n], out[blocks] = {0}, *dIn, *dOut;
    for (int i = 0; i < n; i++) in[i] = i * 29 % 997;
    cudaMalloc(&dIn, sizeof(in));
    cudaMalloc(&dOut, sizeof(out));
    cudaMemcpy(dIn, in, sizeof(in), cudaMemcpyHostToDevice);
    blockMax<<<blocks, threads>>>(dIn, dOut);
    cudaMemcpy(out, dOut, sizeof(out), cudaMemcpyDeviceToHost);
    for (int b = 0; b < blocks; b++) printf("block %d: %d\n", b, out[b]);
    cudaFree(dIn);
    cudaFree(dOut);
    return 0;
}

// Expect out-of-bounds-shared-write
