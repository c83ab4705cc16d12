// Build and run:  nvcc minimal.cu -o scan && ./scan
#include <cstdio>
#include <cstdlib>
#include <vector>

const int kSize = 256;

// One block turns each value into the sum of itself and all the values before it.
__global__ void scan(int* values) {
    __shared__ int sums[kSize];
    const int t = threadIdx.x;
    sums[t] = values[t];
    __syncthreads();

    // Each step doubles the number of values that sums[t] covers, so 8 steps cover all 256.
    for (int gap = 1; gap < kSize; gap *= 2) {
        const int earlier = t >= gap ? sums[t - gap] : 0;
        __syncthreads();  // every thread has read before any thread writes
        sums[t] += earlier;
        __syncthreads();
    }
    values[t] = sums[t];
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const size_t bytes = kSize * sizeof(int);
    std::vector<int> values(kSize), sums(kSize);
    for (int i = 0; i < kSize; ++i) values[i] = i % 10 + 1;

    int* deviceValues = nullptr;
    CHECK(cudaMalloc(&deviceValues, bytes));
    CHECK(cudaMemcpy(deviceValues, values.data(), bytes, cudaMemcpyHostToDevice));

    scan<<<1, kSize>>>(deviceValues);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(sums.data(), deviceValues, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceValues));

    int wrong = 0;
    int sum = 0;
    for (int i = 0; i < kSize; ++i) {
        sum += values[i];
        wrong += sums[i] != sum;
    }
    printf("%d of %d sums are wrong\n", wrong, kSize);
    return wrong == 0 ? 0 : 1;
}
