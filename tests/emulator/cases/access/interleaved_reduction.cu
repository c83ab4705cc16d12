// Strided shared accesses of words and of doubles.
__global__ void reduce(const float* in, float* out) {
    __shared__ float words[256];
    __shared__ double wide[512];
    const int t = threadIdx.x;
    words[t] = in[blockIdx.x * 256 + t];
    wide[2 * t] = t;
    __syncthreads();
    for (int s = 1; s < blockDim.x; s *= 2) {
        if (2 * s * t < blockDim.x) words[2 * s * t] += words[2 * s * t + s];
        __syncthreads();
    }
    out[blockIdx.x * 256 + t] = words[0] + wide[2 * (255 - t)];
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(in, 0, 1 << 20);
    cudaMemset(out, 0, 1 << 20);
    reduce<<<2, 256>>>(in, out);
    return cudaDeviceSynchronize();
}
