// Tree reduction of an array whose length is not a multiple of the block size.
#include <cstdio>

const int BLOCK = 128;

__global__ void reduce(const float* in, float* out, int n) {
    __shared__ float cache[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
    if (i < n) cache[t] = in[i];
    __syncthreads();
    for (int s = BLOCK / 2; s > 0; s /= 2) {
        if (t < s) cache[t] += cache[t + s];  // FAULT: uninitialised shared read
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = cache[0];
}

int main() {
    const int n = 350, blocks = (n + BLOCK - 1) / BLOCK;
    float in[n], out[blocks] = {0}, *dIn, *dOut;
    for (int i = 0; i < n; i++) in[i] = 1.0f;
    cudaMalloc(&dIn, sizeof(in));
    cudaMalloc(&dOut, sizeof(out));
    cudaMemcpy(dIn, in, sizeof(in), cudaMemcpyHostToDevice);
    reduce<<<blocks, BLOCK>>>(dIn, dOut, n);
    cudaMemcpy(out, dOut, sizeof(out), cudaMemcpyDeviceToHost);
    printf("sum %.1f\n", out[0] + out[1] + out[2]);
    cudaFree(dIn);
    cudaFree(dOut);
    return 0;
}

// Expect read-of-uninitialised-shared-memory
