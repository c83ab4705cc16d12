#include <cstdio>

__global__ void takeSeats(int* seats) {
    const int seat = threadIdx.x;  // TODO 2: count the seats of the earlier blocks too

    // TODO 3: the first thread of each block stores -1, and only it speaks.
    seats[seat] = seat;
    printf("Hello from block %u, thread %u, in seat %d\n", blockIdx.x, threadIdx.x, seat);
}

// `seats` is on the GPU, and has room for blocks * threads numbers.
void hello(int blocks, int threads, int* seats) {
    takeSeats<<<1, 1>>>(seats);  // TODO 1: launch as many blocks and threads as are asked for
}

// For trying it by hand:  nvcc hello.cu -o hello && ./hello  (with no GPU, use cpu-nvcc)
int main() {
    const int blocks = 2;
    const int threads = 4;
    int* seats = nullptr;
    cudaError_t error = cudaMalloc(&seats, blocks * threads * sizeof(int));
    if (error == cudaSuccess) {
        cudaMemset(seats, 0, blocks * threads * sizeof(int));
        hello(blocks, threads, seats);
        error = cudaGetLastError();
    }
    if (error == cudaSuccess) error = cudaDeviceSynchronize();  // the lines appear now
    if (error != cudaSuccess) {
        printf("CUDA error: %s\n", cudaGetErrorString(error));
        return 1;
    }

    int copy[blocks * threads] = {};
    cudaMemcpy(copy, seats, sizeof(copy), cudaMemcpyDeviceToHost);
    for (const int seat : copy) printf("%d ", seat);
    printf("\n");
    cudaFree(seats);
    return 0;
}
