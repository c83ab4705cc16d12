// If all the scores are far below 0, every term is 0, and so is the sum.
// Diagnosis: not-a-number

constexpr int kLanes = 32;
constexpr int kRowsPerBlock = 4;

__global__ void softmaxRows(int rows, int columns, float temperature, const int* lengths,
                            const float* scores, float* weights) {
    const int row = blockIdx.x * kRowsPerBlock + threadIdx.y;
    if (row >= rows) return;
    const int length = lengths[row];
    const float* in = scores + static_cast<size_t>(row) * columns;
    float* out = weights + static_cast<size_t>(row) * columns;

    float maximum = 0;
    float sum = 0;
    for (int i = threadIdx.x; i < length; i += kLanes) {
        const float score = in[i] / temperature;
        const float higher = fmaxf(maximum, score);
        sum = sum * expf(maximum - higher) + expf(score - higher);
        maximum = higher;
    }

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
