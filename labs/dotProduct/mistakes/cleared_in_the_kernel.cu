// The first block clears the total, perhaps after others have added to it.
// Diagnosis: race-on-global-memory

constexpr int kThreads = 256;

__global__ void multiplyAndAdd(int n, const float* x, const float* y, float* result) {
    __shared__ float sums[kThreads];
    const int t = threadIdx.x;
    const int i = blockIdx.x * kThreads + t;

    if (i == 0) *result = 0;
    sums[t] = i < n ? x[i] * y[i] : 0;
    __syncthreads();

    for (int half = kThreads / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();
    }

    if (t == 0) atomicAdd(result, sums[0]);
}

void dotProduct(int n, const float* x, const float* y, float* result) {
    multiplyAndAdd<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, x, y, result);
}
