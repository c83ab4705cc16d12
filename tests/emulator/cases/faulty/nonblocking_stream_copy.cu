#include <cstdio>

__global__ void collatzSteps(int* steps) {
    int count = 0;
    for (long long v = threadIdx.x + 1; v != 1; count++) v = v % 2 ? 3 * v + 1 : v / 2;
    steps[threadIdx.x] = count;  // FAULT
}

int main() {
    const int n = 256;
    int steps[n];
    int* onDevice;
    cudaStream_t worker;
    cudaStreamCreateWithFlags(&worker, cudaStreamNonBlocking);
    cudaMalloc(&onDevice, sizeof(steps));
    collatzSteps<<<1, n, 0, worker>>>(onDevice);                         // FAULT
    cudaMemcpy(steps, onDevice, sizeof(steps), cudaMemcpyDeviceToHost);  // FAULT
    cudaStreamSynchronize(worker);
    printf("27 takes %d steps\n", steps[26]);
    cudaStreamDestroy(worker);
    cudaFree(onDevice);
}

// Expect missing-wait-between-streams: non-blocking stream and the default stream
