constexpr int kThreads = 128;
constexpr float kEpsilon = 1e-5F;

// Every thread of the block must call it, and every thread gets the sum.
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
    __syncthreads();  // or the next call could overwrite sums[0] before everyone has read it
    return total;
}

// Each block takes one row.
__global__ void normaliseRows(int columns, const float* x, const float* scale, const float* shift,
                              float* y) {
    const float* in = x + static_cast<size_t>(blockIdx.x) * columns;
    float* out = y + static_cast<size_t>(blockIdx.x) * columns;

    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += kThreads) sum += in[i];
    const float mean = sumOverBlock(sum) / columns;

    // Subtracting before squaring keeps the digits that matter.
    float squares = 0;
    for (int i = threadIdx.x; i < columns; i += kThreads) {
        const float difference = in[i] - mean;
        squares += difference * difference;
    }
    const float variance = sumOverBlock(squares) / columns;

    const float factor = rsqrtf(variance + kEpsilon);
    for (int i = threadIdx.x; i < columns; i += kThreads)
        out[i] = (in[i] - mean) * factor * scale[i] + shift[i];
}

// All four pointers are on the GPU.
void layerNorm(int rows, int columns, const float* x, const float* scale, const float* shift,
               float* y) {
    normaliseRows<<<rows, kThreads>>>(columns, x, scale, shift, y);
}
