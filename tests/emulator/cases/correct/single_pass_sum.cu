// Sums an array in one launch: whichever block finishes last adds up the partial sums.
#include <cstdio>
#include <vector>

constexpr int THREADS = 128, BLOCKS = 24;
__device__ unsigned int finished = 0;

__device__ int blockSum(int value, int* scratch) {
    scratch[threadIdx.x] = value;
    __syncthreads();
    for (int s = THREADS / 2; s > 0; s >>= 1) {
        if (threadIdx.x < s) scratch[threadIdx.x] += scratch[threadIdx.x + s];
        __syncthreads();
    }
    int sum = scratch[0];
    __syncthreads();
    return sum;
}

__global__ void sumAll(const int* in, int n, volatile int* partial, int* total) {
    __shared__ int scratch[THREADS];
    __shared__ bool amLast;
    int mine = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += THREADS * BLOCKS) mine += in[i];
    int sum = blockSum(mine, scratch);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        amLast = atomicAdd(&finished, 1u) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (!amLast) return;
    sum = blockSum(threadIdx.x < BLOCKS ? partial[threadIdx.x] : 0, scratch);
    if (threadIdx.x == 0) *total = sum;
}

int main() {
    const int n = 20000;
    std::vector<int> data(n);
    for (int i = 0; i < n; i++) data[i] = i % 251 - 100;
    int *dIn, *dPartial, *dTotal, total;
    unsigned int blocksDone;
    cudaMalloc(&dIn, n * sizeof(int));
    cudaMalloc(&dPartial, BLOCKS * sizeof(int));
    cudaMalloc(&dTotal, sizeof(int));
    cudaMemcpy(dIn, data.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    sumAll<<<BLOCKS, THREADS>>>(dIn, n, dPartial, dTotal);
    cudaMemcpy(&total, dTotal, sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(&blocksDone, finished, sizeof(blocksDone));
    printf("total %d from %u blocks\n", total, blocksDone);
    cudaFree(dIn);
    cudaFree(dPartial);
    cudaFree(dTotal);
    return 0;
}
