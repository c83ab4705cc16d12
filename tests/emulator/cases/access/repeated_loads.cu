// The compiler keeps a value that it has just loaded or stored.
__global__ void square(const float* in, float* out, int terms) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * in[i];
    for (int k = 1; k <= terms; ++k) out[i] += in[k * 512 + i];
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 20);
    cudaMalloc(&out, 1 << 20);
    cudaMemset(in, 0, 1 << 20);
    cudaMemset(out, 0, 1 << 20);
    square<<<4, 128>>>(in, out, 5);
    return cudaDeviceSynchronize();
}
