// The grid is made to fit the data after all.
// Diagnosis: too-many-threads

__global__ void leak(int n, const float* in, float* out) {
    const int stride = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        const float value = in[i];
        out[i] = value < 0 ? value / 4 : value;
    }
}

void leakyRelu(int n, int blocks, int threads, const float* in, float* out) {
    leak<<<(n + threads - 1) / threads, threads>>>(n, in, out);
}
