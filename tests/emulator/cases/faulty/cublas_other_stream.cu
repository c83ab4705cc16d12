// Flags: -lcublas
// The kernel runs in a non-blocking stream, but the handle was never given that stream.
#include <cublas_v2.h>

__global__ void fill(float* values) {
    values[threadIdx.x] = threadIdx.x;
}

int main() {
    float *a, *c;
    cudaMalloc(&a, 64 * sizeof(float));
    cudaMalloc(&c, 64 * sizeof(float));
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cublasHandle_t handle;
    cublasCreate(&handle);
    fill<<<1, 64, 0, stream>>>(a);
    const float one = 1, zero = 0;
    const cublasOperation_t n = CUBLAS_OP_N;
    cublasSgemm(handle, n, n, 8, 8, 8, &one, a, 8, a, 8, &zero, c, 8);  // FAULT
    cublasDestroy(handle);
    return 0;
}

// Expect missing-wait-between-streams: cublasSgemm reads
