// A slot may be overwritten before its reader has come.
// Diagnosis: race-on-shared-memory

#include <climits>

constexpr int kThreads = 256;

__global__ void scanTiles(int n, const int* in, int* out, int* tileMaxima) {
    __shared__ int best[kThreads];
    const int t = threadIdx.x;
    const int i = blockIdx.x * kThreads + t;
    best[t] = i < n ? in[i] : INT_MIN;

    for (int distance = 1; distance < kThreads; distance *= 2) {
        __syncthreads();
        const int earlier = t >= distance ? best[t - distance] : INT_MIN;
        best[t] = max(best[t], earlier);
    }
    if (i < n) out[i] = best[t];
    if (t == kThreads - 1) tileMaxima[blockIdx.x] = best[t];
}

__global__ void includeEarlierTiles(int n, const int* tileMaxima, int* out) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    if (i < n && blockIdx.x > 0) out[i] = max(out[i], tileMaxima[blockIdx.x - 1]);
}

void runningMaximum(int n, const int* in, int* out) {
    const int tiles = (n + kThreads - 1) / kThreads;
    int* tileMaxima = nullptr;
    cudaMalloc(&tileMaxima, tiles * sizeof(int));
    scanTiles<<<tiles, kThreads>>>(n, in, out, tileMaxima);
    if (tiles > 1) {
        runningMaximum(tiles, tileMaxima, tileMaxima);
        includeEarlierTiles<<<tiles, kThreads>>>(n, tileMaxima, out);
    }
    cudaFree(tileMaxima);
}
