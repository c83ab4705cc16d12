constexpr int kTile = 32;

__global__ void addUpRows(int rows, int columns, const int* in, int* out) {
    __shared__ int tile[kTile][kTile + 1];  // the padding spreads a column over all the banks
    const int t = threadIdx.x;
    const int top = blockIdx.x * kTile;
    const int height = min(kTile, rows - top);
    int total = 0;

    for (int left = 0; left < columns; left += kTile) {
        const int width = min(kTile, columns - left);

        // For global memory, thread t takes column t.
        for (int r = 0; r < height && t < width; ++r)
            tile[r][t] = in[(top + r) * columns + left + t];
        __syncthreads();

        // For adding up, it takes row t.
        for (int c = 0; c < width && t < height; ++c) {
            total += tile[t][c];
            tile[t][c] = total;
        }
        __syncthreads();

        // It will load into the same cells that it stores from, so no barrier need follow.
        for (int r = 0; r < height && t < width; ++r)
            out[(top + r) * columns + left + t] = tile[r][t];
    }
}

void runningTotals(int rows, int columns, const int* in, int* out) {
    addUpRows<<<(rows + kTile - 1) / kTile, kTile>>>(rows, columns, in, out);
}
