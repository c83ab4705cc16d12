#include <cfloat>

constexpr int kLanes = 32;
constexpr int kRowsPerBlock = 4;

// threadIdx.y chooses the row, so each warp has one.
__global__ void softmaxRows(int rows, int columns, float temperature, const int* lengths,
                            const float* scores, float* weights) {
    const int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
    if (row >= rows) return;  // the whole warp leaves together
    const int length = lengths[row];
    const float* in = scores + static_cast<size_t>(row) * columns;
    float* out = weights + static_cast<size_t>(row) * columns;

    // TODO: subtract the row's maximum before expf, and divide by the row's sum.
    for (int i = threadIdx.x; i < columns; i += kLanes)
        out[i] = i < length ? expf(in[i] / temperature) : 0;
}

// `lengths`, `scores` and `weights` are on the GPU.
void paddedSoftmax(int rows, int columns, float temperature, const int* lengths,
                   const float* scores, float* weights) {
    const int blocks = (rows + kRowsPerBlock - 1) / kRowsPerBlock;
    softmaxRows<<<blocks, dim3(kLanes, kRowsPerBlock)>>>(rows, columns, temperature, lengths,
                                                         scores, weights);
}
