void runningTotals(int rows, int columns, const int* in, int* out) {
    for (int i = 0; i < rows * columns; ++i) out[i] = in[i] + (i % columns == 0 ? 0 : out[i - 1]);
}
