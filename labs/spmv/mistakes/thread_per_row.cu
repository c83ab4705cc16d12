// It is right, but its loads are not coalesced.
// Diagnosis: too-many-global-load-sectors

constexpr int kThreads = 256;

__global__ void multiplyRows(int rows, const int* rowStart, const int* columns, const float* values,
                             const float* x, float* y) {
    const int row = blockIdx.x * kThreads + threadIdx.x;
    if (row >= rows) return;
    float sum = 0;
    for (int entry = rowStart[row]; entry < rowStart[row + 1]; ++entry)
        sum += values[entry] * x[columns[entry]];
    y[row] = sum;
}

void sparseMultiply(int rows, const int* rowStart, const int* columns, const float* values,
                    const float* x, float* y) {
    const int blocks = (rows + kThreads - 1) / kThreads;
    multiplyRows<<<blocks, kThreads>>>(rows, rowStart, columns, values, x, y);
}
