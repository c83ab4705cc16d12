// Build and run:  nvcc minimal.cu -o hello && ./hello
#include <cstdio>
#include <cstdlib>

// __global__ makes this a kernel: the CPU starts it, and every GPU thread runs it once.
__global__ void hello() {
    const unsigned global = blockIdx.x * blockDim.x + threadIdx.x;

    // Remove the two slashes on the next line, and only one thread will print.
    // if (global == 5)
    printf("Hello from block %u, thread %u (global index %u)\n", blockIdx.x, threadIdx.x, global);
}

// A CUDA call reports a failure only by its return value, so we test every one.
#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int blocks = 2;
    const int threadsPerBlock = 4;
    hello<<<blocks, threadsPerBlock>>>();
    CHECK(cudaGetLastError());  // could the kernel start?

    // The launch does not wait for the kernel. Its lines appear only when the CPU waits.
    CHECK(cudaDeviceSynchronize());
    return 0;
}
