#include <utility>

constexpr int kThreads = 256;

// Notes how many keys of each tile have a 0 at `bit`.
__global__ void countZeros(int n, int bit, const unsigned* keys, int* zeros) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    const int count = __syncthreads_count(i < n && (keys[i] >> bit & 1) == 0);
    if (threadIdx.x == 0) zeros[blockIdx.x] = count;
}

// The sum of `value` over the threads before this one. Every thread of the block must call it.
__device__ int sumBefore(int value) {
    __shared__ int sums[kThreads];
    const int t = threadIdx.x;
    sums[t] = value;
    for (int distance = 1; distance < kThreads; distance *= 2) {
        __syncthreads();
        const int earlier = t >= distance ? sums[t - distance] : 0;
        __syncthreads();
        sums[t] += earlier;
    }
    return sums[t] - value;
}

// `keys` and `values` are on the GPU.
void sortPairs(int n, int bits, unsigned* keys, int* values) {
    const int tiles = (n + kThreads - 1) / kThreads;
    int* zeros = nullptr;
    cudaMalloc(&zeros, (tiles + 1) * sizeof(int));

    for (int bit = 0; bit < bits; ++bit) {
        countZeros<<<tiles, kThreads>>>(n, bit, keys, zeros);
        // TODO: scan the counts, and then move each key and its value to their new place.
    }
    cudaFree(zeros);
}
