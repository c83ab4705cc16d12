#include <climits>

constexpr int kThreads = 256;

// Each block takes one tile of kThreads values.
__global__ void scanTiles(int n, const int* in, int* out) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    // TODO: out[i] must be the maximum of this tile's values up to and including in[i].
    if (i < n) out[i] = in[i];
}

// `in` and `out` are on the GPU.
void runningMaximum(int n, const int* in, int* out) {
    const int tiles = (n + kThreads - 1) / kThreads;
    scanTiles<<<tiles, kThreads>>>(n, in, out);
    // TODO: a tile must also know the maximum of all the tiles before it.
}
