constexpr int kThreads = 128;
constexpr float kEpsilon = 1e-5F;

// Each block takes one row.
__global__ void normaliseRows(int columns, const float* x, const float* scale, const float* shift,
                              float* y) {
    const float* in = x + static_cast<size_t>(blockIdx.x) * columns;
    float* out = y + static_cast<size_t>(blockIdx.x) * columns;

    // TODO: the block's threads must find these two together.
    const float mean = 0;
    const float variance = 1;

    const float factor = rsqrtf(variance + kEpsilon);
    for (int i = threadIdx.x; i < columns; i += kThreads)
        out[i] = (in[i] - mean) * factor * scale[i] + shift[i];
}

// All four pointers are on the GPU.
void layerNorm(int rows, int columns, const float* x, const float* scale, const float* shift,
               float* y) {
    normaliseRows<<<rows, kThreads>>>(columns, x, scale, shift, y);
}
