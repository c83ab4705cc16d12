// Each lane takes one entry, so a longer row is cut short.
// Diagnosis: too-small

constexpr int kLanes = 32;
constexpr int kRowsPerBlock = 8;

__global__ void multiplyRows(int rows, const int* rowStart, const int* columns, const float* values,
                             const float* x, float* y) {
    const int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
    const int lane = threadIdx.x;
    if (row >= rows) return;

    const int end = rowStart[row + 1];
    float sum = 0;
    const int entry = rowStart[row] + lane;
    if (entry < end) sum = values[entry] * x[columns[entry]];

    for (int distance = kLanes / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (lane == 0) y[row] = sum;
}

void sparseMultiply(int rows, const int* rowStart, const int* columns, const float* values,
                    const float* x, float* y) {
    const int blocks = (rows + kRowsPerBlock - 1) / kRowsPerBlock;
    multiplyRows<<<blocks, dim3(kLanes, kRowsPerBlock)>>>(rows, rowStart, columns, values, x, y);
}
