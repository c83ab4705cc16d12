// It is right, but every kept value queues at the same counter.
// Diagnosis: too-many-global-atomics

constexpr int kThreads = 256;

__global__ void collect(int n, float threshold, const float* values, int* count, int* positions) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] > threshold) positions[atomicAdd(count, 1)] = i;
}

void findAbove(int n, float threshold, const float* values, int* count, int* positions) {
    cudaMemset(count, 0, sizeof(int));
    collect<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, threshold, values, count, positions);
}
