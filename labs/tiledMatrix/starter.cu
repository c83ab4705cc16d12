constexpr int kTile = 16;

// TODO: this is right, but every thread fetches its own two rows. Share them in tiles.
__global__ void multiply(int m, int n, int k, const float* a, const float* b, float* c) {
    const int row = blockIdx.y * kTile + threadIdx.y;
    const int column = blockIdx.x * kTile + threadIdx.x;
    if (row >= m || column >= n) return;
    float sum = 0;
    for (int j = 0; j < k; ++j) sum += a[row * k + j] * b[column * k + j];
    c[row * n + column] = sum;
}

// a is m x k, b is n x k and c is m x n. All are on the GPU.
void multiplyByTranspose(int m, int n, int k, const float* a, const float* b, float* c) {
    const dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
    multiply<<<blocks, dim3(kTile, kTile)>>>(m, n, k, a, b, c);
}
