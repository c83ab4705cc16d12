// Transpose through a 32x32 shared tile that is written by row and read by column.
#include <cstdio>
#include <vector>

const int N = 128;

__global__ void transpose(const float* in, float* out) {
    __shared__ float tile[32][32];
    int tx = threadIdx.x, ty = threadIdx.y;
    tile[ty][tx] = in[(blockIdx.y * 32 + ty) * N + blockIdx.x * 32 + tx];
    __syncthreads();
    out[(blockIdx.x * 32 + ty) * N + blockIdx.y * 32 + tx] = tile[tx][ty];
}

int main() {
    const size_t bytes = N * N * sizeof(float);
    std::vector<float> m(N * N);
    for (int i = 0; i < N * N; i++) m[i] = i;
    float *dIn, *dOut;
    cudaMalloc(&dIn, bytes);
    cudaMalloc(&dOut, bytes);
    cudaMemcpy(dIn, m.data(), bytes, cudaMemcpyHostToDevice);
    transpose<<<dim3(N / 32, N / 32), dim3(32, 32)>>>(dIn, dOut);
    cudaMemcpy(m.data(), dOut, bytes, cudaMemcpyDeviceToHost);
    double check = 0;
    for (int i = 0; i < N * N; i++) check += (double)m[i] * (i % 11);
    printf("checksum %.0f\n", check);
    cudaFree(dIn);
    cudaFree(dOut);
    return 0;
}
