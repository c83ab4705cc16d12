// Blocks add to the total at the same time.
// Diagnosis: race-on-global-memory

constexpr int kThreads = 256;

__global__ void multiplyAndAdd(int n, const float* x, const float* y, float* result) {
    __shared__ float sums[kThreads];
    const int t = threadIdx.x;
    const int i = blockIdx.x * kThreads + t;

    sums[t] = i < n ? x[i] * y[i] : 0;
    __syncthreads();

    for (int half = kThreads / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }

    if (t == 0) *result += sums[0];
}

void dotProduct(int n, const float* x, const float* y, float* result) {
    cudaMemset(result, 0, sizeof(float));
    multiplyAndAdd<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, x, y, result);
}
