constexpr int kTile = 32;

// TODO: this is right, but neighbouring threads use addresses that are a whole row apart.
__global__ void addUpRows(int rows, int columns, const int* in, int* out) {
    const int row = blockIdx.x * kTile + threadIdx.x;
    if (row >= rows) return;
    int total = 0;
    for (int column = 0; column < columns; ++column) {
        total += in[row * columns + column];
        out[row * columns + column] = total;
    }
}

// `in` and `out` are on the GPU.
void runningTotals(int rows, int columns, const int* in, int* out) {
    addUpRows<<<(rows + kTile - 1) / kTile, kTile>>>(rows, columns, in, out);
}
