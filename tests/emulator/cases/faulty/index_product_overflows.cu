#include <cstdio>

__global__ void weekdayTally(int* tally, int secondsPerDay) {
    int day = blockIdx.x * blockDim.x + threadIdx.x;
    long long second = day * secondsPerDay;            // FAULT
    atomicAdd(&tally[second / secondsPerDay % 7], 1);  // FAULT
}

int main() {
    int tally[7];
    int* onDevice;
    cudaMalloc(&onDevice, sizeof(tally));
    cudaMemset(onDevice, 0, sizeof(tally));
    weekdayTally<<<140, 256>>>(onDevice, 86400);
    cudaMemcpy(tally, onDevice, sizeof(tally), cudaMemcpyDeviceToHost);
    printf("%d %d\n", tally[0], tally[6]);
    cudaFree(onDevice);
}

// Expect out-of-bounds-global-write: arithmetic overflowed
