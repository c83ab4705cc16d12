constexpr int kLanes = 32;
constexpr int kRowsPerBlock = 8;

// threadIdx.y chooses the row, so each warp has one.
__global__ void multiplyRows(int rows, const int* rowStart, const int* columns, const float* values,
                             const float* x, float* y) {
    const int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
    const int lane = threadIdx.x;
    if (row >= rows) return;  // the whole warp leaves together

    // Neighbouring lanes read neighbouring entries.
    const int end = rowStart[row + 1];
    float sum = 0;
    for (int entry = rowStart[row] + lane; entry < end; entry += kLanes)
        sum += values[entry] * x[columns[entry]];

    for (int distance = kLanes / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (lane == 0) y[row] = sum;
}

// All five pointers are on the GPU.
void sparseMultiply(int rows, const int* rowStart, const int* columns, const float* values,
                    const float* x, float* y) {
    const int blocks = (rows + kRowsPerBlock - 1) / kRowsPerBlock;
    multiplyRows<<<blocks, dim3(kLanes, kRowsPerBlock)>>>(rows, rowStart, columns, values, x, y);
}
