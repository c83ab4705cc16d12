// Keeps every fourth sample: loads are 16 bytes apart, stores are contiguous.
#include <cstdio>
#include <vector>

__global__ void gather(const float* in, float* out, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i * stride];
}

int main() {
    const int n = 4096, stride = 4;
    std::vector<float> in(n * stride), out(n);
    for (int i = 0; i < n * stride; i++) in[i] = i % 101;
    float *dIn, *dOut;
    cudaMalloc(&dIn, in.size() * sizeof(float));
    cudaMalloc(&dOut, n * sizeof(float));
    cudaMemcpy(dIn, in.data(), in.size() * sizeof(float), cudaMemcpyHostToDevice);
    gather<<<n / 256, 256>>>(dIn, dOut, stride);
    cudaMemcpy(out.data(), dOut, n * sizeof(float), cudaMemcpyDeviceToHost);
    double sum = 0;
    for (float v : out) sum += v;
    printf("sum %.0f\n", sum);
    cudaFree(dIn);
    cudaFree(dOut);
    return 0;
}
