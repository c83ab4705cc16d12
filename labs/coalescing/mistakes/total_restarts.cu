// The total starts again in each tile.
// Diagnosis: too-small

constexpr int kTile = 32;

__global__ void addUpRows(int rows, int columns, const int* in, int* out) {
    __shared__ int tile[kTile][kTile + 1];
    const int t = threadIdx.x;
    const int top = blockIdx.x * kTile;
    const int height = min(kTile, rows - top);

    for (int left = 0; left < columns; left += kTile) {
        const int width = min(kTile, columns - left);
        int total = 0;

        for (int r = 0; r < height && t < width; ++r)
            tile[r][t] = in[(top + r) * columns + left + t];
        __syncthreads();

        for (int c = 0; c < width && t < height; ++c) {
            total += tile[t][c];
            tile[t][c] = total;
        }
        __syncthreads();

        for (int r = 0; r < height && t < width; ++r)
            out[(top + r) * columns + left + t] = tile[r][t];
    }
}

void runningTotals(int rows, int columns, const int* in, int* out) {
    addUpRows<<<(rows + kTile - 1) / kTile, kTile>>>(rows, columns, in, out);
}
