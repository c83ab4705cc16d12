// The copy back is given a count of elements.
// Diagnosis: bytes-not-elements

#include <cstdio>
#include <cstdlib>

__global__ void squareAndAdd(int n, const float* x, const float* y, float* squares) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) squares[i] = x[i] * x[i] + y[i] * y[i];
}

#define CHECK(call) check(call, __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

void squaredLengths(int n, const float* x, const float* y, float* squares) {
    if (n == 0) return;
    const size_t bytes = n * sizeof(float);
    float *deviceX = nullptr, *deviceY = nullptr, *deviceSquares = nullptr;
    CHECK(cudaMalloc(&deviceX, bytes));
    CHECK(cudaMalloc(&deviceY, bytes));
    CHECK(cudaMalloc(&deviceSquares, bytes));
    CHECK(cudaMemcpy(deviceX, x, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(deviceY, y, bytes, cudaMemcpyHostToDevice));

    const int threads = 256;
    squareAndAdd<<<(n + threads - 1) / threads, threads>>>(n, deviceX, deviceY, deviceSquares);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(squares, deviceSquares, n, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceX));
    CHECK(cudaFree(deviceY));
    CHECK(cudaFree(deviceSquares));
}
