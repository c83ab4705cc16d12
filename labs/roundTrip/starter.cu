#include <cstdio>
#include <cstdlib>

__global__ void squareAndAdd(int n, const float* x, const float* y, float* squares) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) squares[i] = x[i] * x[i] + y[i] * y[i];
}

// Wrap each CUDA call in this, and a failure will name its line.
#define CHECK(call) check(call, __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

// `x`, `y` and `squares` are in the CPU's memory.
void squaredLengths(int n, const float* x, const float* y, float* squares) {
    // TODO 1: allocate on the GPU.
    // TODO 2: copy the inputs there.

    // TODO 3: these pointers are no use to a kernel.
    const int threads = 256;
    squareAndAdd<<<(n + threads - 1) / threads, threads>>>(n, x, y, squares);
    CHECK(cudaGetLastError());

    // TODO 4: copy the result back.
    // TODO 5: free the GPU's memory.
}
