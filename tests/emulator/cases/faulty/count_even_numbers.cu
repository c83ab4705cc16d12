// Counts the even numbers in an array.
#include <iostream>

__global__ void countEven(const int* values, int n, int* count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] % 2 == 0) (*count)++;  // FAULT: global race
}

int main() {
    const int n = 2000;
    int values[n], count = 0, *dValues, *dCount;
    for (int i = 0; i < n; i++) values[i] = i * 3 + 1;
    cudaMalloc(&dValues, sizeof(values));
    cudaMalloc(&dCount, sizeof(int));
    cudaMemcpy(dValues, values, sizeof(values), cudaMemcpyHostToDevice);
    cudaMemset(dCount, 0, sizeof(int));
    countEven<<<(n + 127) / 128, 128>>>(dValues, n, dCount);
    cudaMemcpy(&count, dCount, sizeof(int), cudaMemcpyDeviceToHost);
    std::cout << count << " even numbers\n";
    cudaFree(dValues);
    cudaFree(dCount);
    return 0;
}

// Expect race-on-global-memory
