// Each thread loads its own value, and nobody loads the halo.
// Diagnosis: read-of-uninitialised-shared-memory

constexpr int kRadius = 3;
constexpr int kWindow = 2 * kRadius + 1;
constexpr int kThreads = 128;

__device__ float valueAt(int n, const float* in, int i) {
    return in[min(max(i, 0), n - 1)];
}

__global__ void average(int n, const float* in, float* out) {
    __shared__ float tile[kThreads + 2 * kRadius];
    const int first = blockIdx.x * kThreads;
    const int i = first + threadIdx.x;

    tile[kRadius + threadIdx.x] = valueAt(n, in, i);
    __syncthreads();

    if (i >= n) return;
    float sum = 0;
    for (int offset = 0; offset < kWindow; ++offset) sum += tile[threadIdx.x + offset];
    out[i] = sum / kWindow;
}

void smooth(int n, const float* in, float* out) {
    average<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, in, out);
}
