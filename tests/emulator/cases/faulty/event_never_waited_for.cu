#include <cstdio>

int main() {
    int *onDevice, *onHost;
    cudaMalloc(&onDevice, sizeof(int));
    cudaMallocHost(&onHost, sizeof(int));
    cudaEvent_t copied;
    cudaEventCreate(&copied);

    cudaMemsetAsync(onDevice, 1, sizeof(int));
    cudaMemcpyAsync(onHost, onDevice, sizeof(int), cudaMemcpyDeviceToHost);
    cudaEventRecord(copied);
    printf("%d\n", *onHost);  // FAULT
}

// Expect missing-wait-on-the-host: cudaEventSynchronize
