// The number of iterations is rounded down.
// Diagnosis: tail-missing

__global__ void leak(int n, const float* in, float* out) {
    const int stride = gridDim.x * blockDim.x;
    for (int turn = 0; turn < n / stride; ++turn) {
        const int i = turn * stride + blockIdx.x * blockDim.x + threadIdx.x;
        const float value = in[i];
        out[i] = value < 0 ? value / 4 : value;
    }
}

void leakyRelu(int n, int blocks, int threads, const float* in, float* out) {
    leak<<<blocks, threads>>>(n, in, out);
}
