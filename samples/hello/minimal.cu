// Build and run:  nvcc minimal.cu -o hello && ./hello
#include <cstdio>

// __global__ makes this a kernel: the CPU starts it, and every GPU thread runs it once.
__global__ void hello() {
    const unsigned global = blockIdx.x * blockDim.x + threadIdx.x;

    // Remove the two slashes on the next line, and only one thread will speak.
    // if (global == 5)
    printf("Hello from block %u, thread %u (global index %u)\n", blockIdx.x, threadIdx.x, global);
}

int main() {
    const int blocks = 2;
    const int threadsPerBlock = 4;
    hello<<<blocks, threadsPerBlock>>>();

    // Did the kernel start? If so, wait for it: its lines appear only when the CPU waits.
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess) error = cudaDeviceSynchronize();
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
        return 1;
    }
    return 0;
}
