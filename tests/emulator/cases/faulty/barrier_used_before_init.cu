// Pass a note to the opposite thread, with a cuda::barrier between writing and reading.
#include <cstdio>
#include <cuda/barrier>
#include <cuda/std/chrono>

constexpr int kThreads = 128;
#pragma nv_diag_suppress static_var_with_dynamic_init

__global__ void passNotes(int* received) {
    __shared__ cuda::barrier<cuda::thread_scope_block> written;
    __shared__ int notes[kThreads];
    if (threadIdx.x == 0) init(&written, kThreads); // FAULT
    notes[threadIdx.x] = 100 + threadIdx.x;
    auto token = written.arrive(); // FAULT
    const bool done = written.try_wait_for(cuda::std::move(token), cuda::std::chrono::milliseconds(500));
    received[threadIdx.x] = done ? notes[kThreads - 1 - threadIdx.x] : -1;
}

int main() {
    int received[kThreads] = {}, *d_received;
    cudaMalloc(&d_received, sizeof received);
    passNotes<<<1, kThreads>>>(d_received);
    printf("kernel: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
    cudaMemcpy(received, d_received, sizeof received, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < kThreads; i++) wrong += received[i] != 100 + kThreads - 1 - i;
    printf("wrong notes %d\n", wrong);
    cudaFree(d_received);
}

// Expect mbarrier-used-before-init: __syncthreads()
