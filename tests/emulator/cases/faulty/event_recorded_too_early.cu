#include <cstdio>

__global__ void square(int* values) {
    values[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main() {
    int *onDevice, *onHost;
    cudaMalloc(&onDevice, 32 * sizeof(int));
    cudaMallocHost(&onHost, 32 * sizeof(int));
    cudaStream_t compute, copy;
    cudaStreamCreate(&compute);
    cudaStreamCreate(&copy);
    cudaEvent_t done;
    cudaEventCreate(&done);

    cudaEventRecord(done, compute);
    square<<<1, 32, 0, compute>>>(onDevice);
    cudaStreamWaitEvent(copy, done);
    cudaMemcpyAsync(onHost, onDevice, 32 * sizeof(int), cudaMemcpyDeviceToHost, copy);  // FAULT
    cudaDeviceSynchronize();
    printf("%d\n", onHost[31]);
}

// Expect missing-wait-between-streams: recorded too early
