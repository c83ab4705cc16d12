// Build and run:  nvcc minimal.cu -o histogram && ./histogram
#include <cstdio>
#include <cstdlib>
#include <vector>

const int kBins = 256;

// Counts how often each value occurs. Many threads add to the same counter, so they need an atomic.
__global__ void count(const unsigned char* bytes, int size, int* counts) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) atomicAdd(&counts[bytes[i]], 1);
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int size = 50000;
    std::vector<unsigned char> bytes(size);
    std::vector<int> counts(kBins), expected(kBins);
    for (int i = 0; i < size; ++i) bytes[i] = i % 251 * (i % 13) % kBins;

    unsigned char* deviceBytes = nullptr;
    int* deviceCounts = nullptr;
    CHECK(cudaMalloc(&deviceBytes, size));
    CHECK(cudaMalloc(&deviceCounts, kBins * sizeof(int)));
    CHECK(cudaMemcpy(deviceBytes, bytes.data(), size, cudaMemcpyHostToDevice));
    CHECK(cudaMemset(deviceCounts, 0, kBins * sizeof(int)));  // new memory can hold anything

    const int threads = 256;
    count<<<(size + threads - 1) / threads, threads>>>(deviceBytes, size, deviceCounts);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(counts.data(), deviceCounts, kBins * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceBytes));
    CHECK(cudaFree(deviceCounts));

    for (unsigned char value : bytes) ++expected[value];
    int wrong = 0;
    for (int bin = 0; bin < kBins; ++bin) wrong += counts[bin] != expected[bin];
    printf("%d of %d counts are wrong\n", wrong, kBins);
    return wrong == 0 ? 0 : 1;
}
