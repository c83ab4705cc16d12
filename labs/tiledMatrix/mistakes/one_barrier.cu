// The next tiles are loaded while these are still being read.
// Diagnosis: race-on-shared-memory

constexpr int kTile = 16;

__global__ void multiply(int m, int n, int k, const float* a, const float* b, float* c) {
    __shared__ float tileA[kTile][kTile];
    __shared__ float tileB[kTile][kTile + 1];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int top = blockIdx.y * kTile;
    const int left = blockIdx.x * kTile;

    float sum = 0;
    for (int start = 0; start < k; start += kTile) {
        tileA[y][x] = top + y < m && start + x < k ? a[(top + y) * k + start + x] : 0;
        tileB[y][x] = left + y < n && start + x < k ? b[(left + y) * k + start + x] : 0;
        __syncthreads();
        for (int j = 0; j < kTile; ++j) sum += tileA[y][j] * tileB[x][j];
    }
    if (top + y < m && left + x < n) c[(top + y) * n + left + x] = sum;
}

void multiplyByTranspose(int m, int n, int k, const float* a, const float* b, float* c) {
    const dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
    multiply<<<blocks, dim3(kTile, kTile)>>>(m, n, k, a, b, c);
}
