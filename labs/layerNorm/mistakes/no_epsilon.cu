// A row whose values are all equal is divided by 0.
// Diagnosis: not-a-number

constexpr int kThreads = 128;

__device__ float sumOverBlock(float value) {
    __shared__ float sums[kThreads];
    const int t = threadIdx.x;
    sums[t] = value;
    __syncthreads();
    for (int half = kThreads / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }
    const float total = sums[0];
    __syncthreads();
    return total;
}

__global__ void normaliseRows(int columns, const float* x, const float* scale, const float* shift,
                              float* y) {
    const float* in = x + static_cast<size_t>(blockIdx.x) * columns;
    float* out = y + static_cast<size_t>(blockIdx.x) * columns;

    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += kThreads) sum += in[i];
    const float mean = sumOverBlock(sum) / columns;

    float squares = 0;
    for (int i = threadIdx.x; i < columns; i += kThreads) {
        const float difference = in[i] - mean;
        squares += difference * difference;
    }
    const float variance = sumOverBlock(squares) / columns;

    const float factor = rsqrtf(variance);
    for (int i = threadIdx.x; i < columns; i += kThreads)
        out[i] = (in[i] - mean) * factor * scale[i] + shift[i];
}

void layerNorm(int rows, int columns, const float* x, const float* scale, const float* shift,
               float* y) {
    normaliseRows<<<rows, kThreads>>>(columns, x, scale, shift, y);
}
