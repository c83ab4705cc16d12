#include <cstdio>

__global__ void birthday(int* ages, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) ages[i] += 1;
}

int main() {
    const int n = 2000;
    static int ages[n];
    for (int i = 0; i < n; i++) ages[i] = i % 90;
    int* onDevice;
    cudaMalloc(&onDevice, sizeof(ages));
    cudaMemcpy(onDevice, ages, sizeof(ages), cudaMemcpyHostToDevice);
    birthday<<<1, n>>>(onDevice, n);  // FAULT
    cudaMemcpy(ages, onDevice, sizeof(ages), cudaMemcpyDeviceToHost);
    printf("%d %d\n", ages[0], ages[n - 1]);
    cudaFree(onDevice);
}

// Expect launch-refused: too many threads
