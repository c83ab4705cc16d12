constexpr int kThreads = 256;

__global__ void multiplyRows(int rows, const int* rowStart, const int* columns, const float* values,
                             const float* x, float* y) {
    const int row = blockIdx.x * kThreads + threadIdx.x;
    if (row >= rows) return;
    // TODO: add up the products of this row's entries with x.
    y[row] = 0;
}

// All five pointers are on the GPU.
void sparseMultiply(int rows, const int* rowStart, const int* columns, const float* values,
                    const float* x, float* y) {
    const int blocks = (rows + kThreads - 1) / kThreads;
    multiplyRows<<<blocks, kThreads>>>(rows, rowStart, columns, values, x, y);
}
