// Build and run:  nvcc minimal.cu -o reduction && ./reduction
#include <cstdio>
#include <cstdlib>
#include <vector>

const int kThreads = 256;  // a power of two

// Each block adds up 256 of the values.
__global__ void sumEachBlock(const int* values, int size, int* blockSums) {
    __shared__ int sums[kThreads];  // one array for the whole block
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + t;
    sums[t] = i < size ? values[i] : 0;
    __syncthreads();  // wait until every thread has stored its value

    // Each step adds the upper half of the array to the lower half.
    for (int half = kThreads / 2; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        __syncthreads();  // outside the if, because every thread of the block must reach it
    }
    if (t == 0) blockSums[blockIdx.x] = sums[0];
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int size = 50000;
    const int blocks = (size + kThreads - 1) / kThreads;
    std::vector<int> values(size), blockSums(blocks);
    for (int i = 0; i < size; ++i) values[i] = i % 10 + 1;

    int *deviceValues = nullptr, *deviceSums = nullptr;
    CHECK(cudaMalloc(&deviceValues, size * sizeof(int)));
    CHECK(cudaMalloc(&deviceSums, blocks * sizeof(int)));
    CHECK(cudaMemcpy(deviceValues, values.data(), size * sizeof(int), cudaMemcpyHostToDevice));

    sumEachBlock<<<blocks, kThreads>>>(deviceValues, size, deviceSums);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(blockSums.data(), deviceSums, blocks * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceValues));
    CHECK(cudaFree(deviceSums));

    // There is no barrier between blocks, so the CPU adds up their few sums.
    int sum = 0;
    for (int blockSum : blockSums) sum += blockSum;
    int expected = 0;
    for (int value : values) expected += value;
    printf("The sum is %d, and should be %d\n", sum, expected);
    return sum == expected ? 0 : 1;
}
