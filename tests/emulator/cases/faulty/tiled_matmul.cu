// Tiled multiplication of two square matrices.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

#define TILE 16

__global__ void matmul(const float* A, const float* B, float* C, int n) {
    __shared__ float As[TILE][TILE];
    __shared__ float Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float acc = 0.0f;
    for (int t = 0; t < n / TILE; t++) {
        As[ty][tx] = A[row * n + t * TILE + tx];    // FAULT: shared race (missing second barrier)
        Bs[ty][tx] = B[(t * TILE + ty) * n + col];  // FAULT: shared race (missing second barrier)
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            acc += As[ty][k] * Bs[k][tx];  // FAULT: shared race (missing second barrier)
    }
    C[row * n + col] = acc;
}

int main() {
    const int n = 64;
    const size_t bytes = n * n * sizeof(float);
    std::vector<float> a(n * n), b(n * n), c(n * n);
    for (int i = 0; i < n * n; i++) {
        a[i] = i % 7;
        b[i] = i % 5;
    }
    float *dA, *dB, *dC;
    cudaMalloc(&dA, bytes);
    cudaMalloc(&dB, bytes);
    cudaMalloc(&dC, bytes);
    cudaMemcpy(dA, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, b.data(), bytes, cudaMemcpyHostToDevice);
    matmul<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(dA, dB, dC, n);
    cudaMemcpy(c.data(), dC, bytes, cudaMemcpyDeviceToHost);
    printf("c[0] %.0f, c[last] %.0f\n", c.front(), c.back());
    cudaFree(dA);
    cudaFree(dB);
    cudaFree(dC);
    return 0;
}

// Expect race-on-shared-memory
