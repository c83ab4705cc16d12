constexpr int kThreads = 256;

__global__ void collect(int n, float threshold, const float* values, int* count, int* positions) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: this leaves gaps, and counts nothing. Give each kept position the next free slot.
    if (i < n && values[i] > threshold) positions[i] = i;
}

// `values`, `count` and `positions` are on the GPU.
void findAbove(int n, float threshold, const float* values, int* count, int* positions) {
    cudaMemset(count, 0, sizeof(int));
    collect<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, threshold, values, count, positions);
}
