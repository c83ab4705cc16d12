// Students copy the reduction sample's sumOverBlock, and call it once for each statistic.
#include <cstdio>

#include "../../../../samples/reduction/block_sum.cuh"

__global__ void moments() {
    const float value = threadIdx.x % 7;
    const float sum = reduction::sumOverBlock(value);
    const float squares = reduction::sumOverBlock(value * value);
    if (threadIdx.x == 0) printf("%u threads: %.0f and %.0f\n", blockDim.x, sum, squares);
}

int main() {
    for (int threads = 32; threads <= 1024; threads += 496) moments<<<1, threads / 32 * 32>>>();
    return cudaDeviceSynchronize();
}
