// Lanes that read the same element, and shared memory from the kernel, a helper and the launch.
__device__ float fromNextThread(float value) {
    __shared__ float passed[128];
    passed[threadIdx.x] = value;
    __syncthreads();
    return passed[(threadIdx.x + 1) % 128];
}

__global__ void spread(const float* in, float* out) {
    extern __shared__ float sized[];
    __shared__ float fixed[256];
    const unsigned t = threadIdx.x;
    sized[t] = in[t / 16];
    fixed[2 * t] = in[1024 + t / 2];
    __syncthreads();
    out[t] = fromNextThread(sized[127 - t] + fixed[2 * (127 - t)]);
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 16);
    cudaMalloc(&out, 1 << 16);
    cudaMemset(in, 0, 1 << 16);
    spread<<<1, 128, 40000>>>(in, out);
    return cudaDeviceSynchronize();
}
