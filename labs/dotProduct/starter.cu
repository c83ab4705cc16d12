// TODO: find and fix four bugs.
constexpr int kThreads = 256;

__global__ void multiplyAndAdd(int n, const float* x, const float* y, float* result) {
    __shared__ float sums[kThreads];
    const int t = threadIdx.x;
    const int i = blockIdx.x * kThreads + t;

    // Each thread makes one product.
    if (i < n) sums[t] = x[i] * y[i];
    __syncthreads();

    // Fold the upper half onto the lower half, until one sum is left.
    for (int half = kThreads / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
    }

    // One thread adds the block's sum to the total.
    if (t == 0) *result += sums[0];
}

// `x`, `y` and `result` are on the GPU.
void dotProduct(int n, const float* x, const float* y, float* result) {
    multiplyAndAdd<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, x, y, result);
}
