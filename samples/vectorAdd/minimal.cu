// Build and run:  nvcc minimal.cu -o vectorAdd && ./vectorAdd
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void add(const float* a, const float* b, float* sum, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) sum[i] = a[i] + b[i];  // the last block may reach past the end
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int size = 50000;
    const size_t bytes = size * sizeof(float);
    std::vector<float> a(size), b(size), sum(size);
    for (int i = 0; i < size; ++i) {
        a[i] = 0.5f * i;
        b[i] = 3.0f + i;
    }

    float *deviceA = nullptr, *deviceB = nullptr, *deviceSum = nullptr;
    CHECK(cudaMalloc(&deviceA, bytes));
    CHECK(cudaMalloc(&deviceB, bytes));
    CHECK(cudaMalloc(&deviceSum, bytes));
    CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

    const int threads = 256;
    const int blocks = (size + threads - 1) / threads;  // round up, to cover every element
    add<<<blocks, threads>>>(deviceA, deviceB, deviceSum, size);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceA));
    CHECK(cudaFree(deviceB));
    CHECK(cudaFree(deviceSum));

    int wrong = 0;
    for (int i = 0; i < size; ++i) wrong += sum[i] != a[i] + b[i];
    printf("%d of %d sums are wrong\n", wrong, size);
    return wrong == 0 ? 0 : 1;
}
