#include <chrono>
#include <cstdio>

__global__ void countDivisors(int* counts) {
    int number = blockIdx.x * blockDim.x + threadIdx.x + 1, found = 0;
    for (int d = 1; d <= number; d++) found += number % d == 0;
    counts[number - 1] = found;
}

int main() {
    int* counts;
    cudaMalloc(&counts, 4096 * sizeof(int));
    auto start = std::chrono::steady_clock::now();
    countDivisors<<<16, 256>>>(counts);            // FAULT
    auto stop = std::chrono::steady_clock::now();  // FAULT
    double ms = std::chrono::duration<double, std::milli>(stop - start).count();
    int last;
    cudaMemcpy(&last, counts + 4095, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d divisors, kernel took %.3f ms\n", last, ms);
    cudaFree(counts);
}

// Expect timer-stopped-before-the-kernel-has-finished: cudaDeviceSynchronize
