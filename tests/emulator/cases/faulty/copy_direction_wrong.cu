#include <cstdio>

__global__ void hoursToMinutes(int* times) {
    times[threadIdx.x] *= 60;
}

int main() {
    int times[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    int* onDevice;
    cudaMalloc(&onDevice, sizeof(times));
    cudaMemcpy(onDevice, times, sizeof(times), cudaMemcpyHostToDevice);
    hoursToMinutes<<<1, 8>>>(onDevice);
    cudaMemcpy(times, onDevice, sizeof(times), cudaMemcpyHostToDevice);  // FAULT
    printf("%d %d\n", times[0], times[7]);
    cudaFree(onDevice);
}

// Expect cuda-error: direction is wrong
