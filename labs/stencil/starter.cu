constexpr int kRadius = 3;
constexpr int kWindow = 2 * kRadius + 1;
constexpr int kThreads = 128;

// Past either end, the signal keeps its first or last value.
__device__ float valueAt(int n, const float* in, int i) {
    return in[min(max(i, 0), n - 1)];
}

// TODO: this is right, but it reads each input seven times. Go through a __shared__ tile.
__global__ void average(int n, const float* in, float* out) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int offset = -kRadius; offset <= kRadius; ++offset) sum += valueAt(n, in, i + offset);
    out[i] = sum / kWindow;
}

// `in` and `out` are on the GPU.
void smooth(int n, const float* in, float* out) {
    average<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, in, out);
}
