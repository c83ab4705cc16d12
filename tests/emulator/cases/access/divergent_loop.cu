// Lanes skip different turns of a loop, and leave it at different times.
__global__ void sumSome(const float* in, float* out, int period) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
#pragma unroll 1
    for (int row = 0; row < 6 + i % 5; ++row) {
        if ((row + i) % period == 0) sum += in[row * 1024 + i];
    }
    out[i] = sum;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(in, 0, 1 << 20);
    cudaMemset(out, 0, 1 << 20);
    sumSome<<<2, 64>>>(in, out, 3);
    return cudaDeviceSynchronize();
}
