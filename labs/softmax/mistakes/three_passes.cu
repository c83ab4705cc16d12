// It is right, but it reads each row once more than it must.
// Diagnosis: too-many-global-load-sectors

#include <cfloat>

constexpr int kLanes = 32;
constexpr int kRowsPerBlock = 4;

__global__ void softmaxRows(int rows, int columns, float temperature, const int* lengths,
                            const float* scores, float* weights) {
    const int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
    if (row >= rows) return;
    const int length = lengths[row];
    const float* in = scores + static_cast<size_t>(row) * columns;
    float* out = weights + static_cast<size_t>(row) * columns;

    float maximum = -FLT_MAX;
    float sum = 0;
    for (int i = threadIdx.x; i < length; i += kLanes)
        maximum = fmaxf(maximum, in[i] / temperature);
    for (int i = threadIdx.x; i < length; i += kLanes) sum += expf(in[i] / temperature - maximum);

    float rowMaximum = maximum;
    for (int distance = kLanes / 2; distance > 0; distance /= 2)
        rowMaximum = fmaxf(rowMaximum, __shfl_xor_sync(0xffffffff, rowMaximum, distance));
    sum *= expf(maximum - rowMaximum);
    for (int distance = kLanes / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, distance);

    for (int i = threadIdx.x; i < columns; i += kLanes)
        out[i] = i < length ? expf(in[i] / temperature - rowMaximum) / sum : 0;
}

void paddedSoftmax(int rows, int columns, float temperature, const int* lengths,
                   const float* scores, float* weights) {
    const int blocks = (rows + kRowsPerBlock - 1) / kRowsPerBlock;
    softmaxRows<<<blocks, dim3(kLanes, kRowsPerBlock)>>>(rows, columns, temperature, lengths,
                                                         scores, weights);
}
