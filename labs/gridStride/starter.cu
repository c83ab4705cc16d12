__global__ void leak(int n, const float* in, float* out) {
    // TODO: this needs a thread for every element, and there may not be that many.
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        const float value = in[i];
        out[i] = value < 0 ? value / 4 : value;
    }
}

// `in` and `out` are on the GPU. Leave this launch as it is.
void leakyRelu(int n, int blocks, int threads, const float* in, float* out) {
    leak<<<blocks, threads>>>(n, in, out);
}
