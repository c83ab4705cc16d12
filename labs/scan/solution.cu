#include <climits>

constexpr int kThreads = 256;

// Scans each tile alone, and notes its maximum. `in` and `out` may be the same array.
__global__ void scanTiles(int n, const int* in, int* out, int* tileMaxima) {
    __shared__ int best[kThreads];
    const int t = threadIdx.x;
    const int i = blockIdx.x * kThreads + t;
    best[t] = i < n ? in[i] : INT_MIN;

    // After each step, best[t] covers twice as many values.
    for (int distance = 1; distance < kThreads; distance *= 2) {
        __syncthreads();
        const int earlier = t >= distance ? best[t - distance] : INT_MIN;
        __syncthreads();
        best[t] = max(best[t], earlier);
    }
    if (i < n) out[i] = best[t];
    if (t == kThreads - 1) tileMaxima[blockIdx.x] = best[t];
}

__global__ void includeEarlierTiles(int n, const int* tileMaxima, int* out) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    if (i < n && blockIdx.x > 0) out[i] = max(out[i], tileMaxima[blockIdx.x - 1]);
}

// `in` and `out` are on the GPU.
void runningMaximum(int n, const int* in, int* out) {
    const int tiles = (n + kThreads - 1) / kThreads;
    int* tileMaxima = nullptr;
    cudaMalloc(&tileMaxima, tiles * sizeof(int));
    scanTiles<<<tiles, kThreads>>>(n, in, out, tileMaxima);
    if (tiles > 1) {
        // The tiles' maxima need a running maximum too. It is the same task, 256 times smaller.
        runningMaximum(tiles, tileMaxima, tileMaxima);
        includeEarlierTiles<<<tiles, kThreads>>>(n, tileMaxima, out);
    }
    cudaFree(tileMaxima);
}
