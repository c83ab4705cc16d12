#include <cstdio>

__global__ void rainfall(int day, int* millimetres) {
    millimetres[threadIdx.x] = (day + threadIdx.x) % 5;
}

int rainAtLastStation(int day) {
    int *onDevice, last;
    cudaMalloc(&onDevice, 64 * sizeof(int));  // FAULT
    rainfall<<<1, 64>>>(day, onDevice);
    cudaMemcpy(&last, onDevice + 63, sizeof(int), cudaMemcpyDeviceToHost);
    return last;
}

int main() {
    int total = 0;
    for (int day = 0; day < 365; day++) total += rainAtLastStation(day);
    printf("%d mm\n", total);
}

// Expect repeated-leak: 365 times
