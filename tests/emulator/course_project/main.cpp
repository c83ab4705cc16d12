#include <cuda_runtime.h>

#include <cstdio>

void fillWithSquares(int* values, int count);

// With any argument, the kernel writes past the end of the array.
int main(int argc, char** /*argv*/) {
    int* values = nullptr;
    if (cudaMallocManaged(&values, 4 * sizeof(int)) != cudaSuccess) return 1;
    fillWithSquares(values, argc > 1 ? 5 : 4);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    std::printf("%d\n", values[3]);
    return cudaFree(values);
}
