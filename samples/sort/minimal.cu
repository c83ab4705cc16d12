// Build and run:  nvcc minimal.cu -o sort && ./sort
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

const int kSize = 256;

// One block moves the keys that have a 0 in `bit` in front of those that have a 1.
// Both groups keep their order.
__global__ void split(unsigned* keys, int bit) {
    const int t = threadIdx.x;
    const unsigned key = keys[t];
    const bool isZero = (key >> bit & 1) == 0;

    // A scan: zeros[t] becomes the number of zeros up to and including key t.
    __shared__ int zeros[kSize];
    zeros[t] = isZero ? 1 : 0;
    __syncthreads();
    for (int gap = 1; gap < kSize; gap *= 2) {
        const int earlier = t >= gap ? zeros[t - gap] : 0;
        __syncthreads();
        zeros[t] += earlier;
        __syncthreads();
    }

    // A zero goes after the earlier zeros. A one goes after all the zeros and the earlier ones.
    const int place = isZero ? zeros[t] - 1 : zeros[kSize - 1] + (t - zeros[t]);
    keys[place] = key;
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const size_t bytes = kSize * sizeof(unsigned);
    std::vector<unsigned> keys(kSize), sorted(kSize);
    for (int i = 0; i < kSize; ++i) keys[i] = (i + 1) * 2654435761U;  // these look random

    unsigned* deviceKeys = nullptr;
    CHECK(cudaMalloc(&deviceKeys, bytes));
    CHECK(cudaMemcpy(deviceKeys, keys.data(), bytes, cudaMemcpyHostToDevice));

    for (int bit = 0; bit < 32; ++bit) {
        split<<<1, kSize>>>(deviceKeys, bit);
        CHECK(cudaGetLastError());
    }

    CHECK(cudaMemcpy(sorted.data(), deviceKeys, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceKeys));

    std::sort(keys.begin(), keys.end());
    int wrong = 0;
    for (int i = 0; i < kSize; ++i) wrong += sorted[i] != keys[i];
    printf("%d of %d keys are in the wrong place\n", wrong, kSize);
    return wrong == 0 ? 0 : 1;
}
