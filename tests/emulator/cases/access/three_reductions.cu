// One sum in three ways, which differ in their barriers, shuffles and idle lanes.
constexpr int kThreads = 256;

__global__ void divergent(const float* in, float* out) {
    __shared__ float values[kThreads];
    const unsigned t = threadIdx.x;
    values[t] = in[blockIdx.x * kThreads + t];
    __syncthreads();
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        if (t % (2 * gap) == 0) values[t] += values[t + gap];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = values[0];
}

__global__ void folded(const float* in, float* out) {
    __shared__ float values[kThreads];
    const unsigned t = threadIdx.x;
    values[t] = in[blockIdx.x * kThreads + t];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) values[t] += values[t + half];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = values[0];
}

__global__ void shuffled(const float* in, float* out) {
    __shared__ float warpSums[32];
    const unsigned t = threadIdx.x;
    float sum = in[blockIdx.x * kThreads + t];
    for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
    if (t % 32 == 0) warpSums[t / 32] = sum;
    __syncthreads();
    if (t >= 32) return;
    sum = t < kThreads / 32 ? warpSums[t] : 0;
    for (int half = 4; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
    if (t == 0) out[blockIdx.x] = sum;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 16);
    cudaMalloc(&out, 1 << 16);
    cudaMemset(in, 0, 1 << 16);
    divergent<<<4, kThreads>>>(in, out);
    folded<<<4, kThreads>>>(in, out);
    shuffled<<<4, kThreads>>>(in, out);
    return cudaDeviceSynchronize();
}
