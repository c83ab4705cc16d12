// Folds the upper half of each block onto the lower half, then adds up the lower half.
#include <stdio.h>

#define THREADS 128
#define BLOCKS 4

__global__ void foldSum(const int* in, int* out) {
    __shared__ int s[THREADS];
    int t = threadIdx.x;
    s[t] = in[blockIdx.x * THREADS + t];
    __syncthreads();
    if (t < THREADS / 2) {
        s[t] += s[t + THREADS / 2];
        __syncthreads();  // FAULT: divergent barrier
    }
    __syncthreads();  // FAULT: divergent barrier
    if (t == 0) {
        int sum = 0;
        for (int k = 0; k < THREADS / 2; k++) sum += s[k];
        out[blockIdx.x] = sum;
    }
}

int main() {
    int in[BLOCKS * THREADS], out[BLOCKS] = {0}, *d_in, *d_out;
    for (int i = 0; i < BLOCKS * THREADS; i++) in[i] = i % 17;
    cudaMalloc(&d_in, sizeof(in));
    cudaMalloc(&d_out, sizeof(out));
    cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
    foldSum<<<BLOCKS, THREADS>>>(d_in, d_out);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    for (int b = 0; b < BLOCKS; b++) printf("block %d: %d\n", b, out[b]);
    cudaFree(d_in);
    cudaFree(d_out);
    return 0;
}

// Expect divergent-barrier
