// Generic fill and scale kernels. The bias array of scale is optional.
#include <cuda_runtime.h>
#include <iostream>
#include <numeric>
#include <utility>
#include <vector>

#define LAUNCH(kernel, n, ...) kernel<<<((n) + 63) / 64, 64>>>(__VA_ARGS__)

template <typename T>
__global__ void ramp(T* v, int n, T step) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = step * i;
}

__global__ void scale(int* v, const int* bias, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = 2 * v[i] + (bias ? bias[i] : 1);
}

__global__ void scale(double* v, const int* bias, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = 0.5 * v[i] + (bias ? bias[i] : 0);
}

template <typename T>
long long total(const T* dev, int n) {
    std::vector<T> host(n);
    cudaMemcpy(host.data(), dev, n * sizeof(T), cudaMemcpyDeviceToHost);
    return (long long)std::accumulate(host.begin(), host.end(), T(0));
}

int main() {
    const int n = 500;
    int* a;
    double* b;
    cudaMalloc(&a, n * sizeof(int));
    cudaMalloc(&b, n * sizeof(double));
    std::vector<std::pair<int, std::pair<long long, long long>>> history;

    LAUNCH(ramp, n, a, n, 3);
    ramp<double><<<8, 64>>>(b, n, 8);
    history.push_back({0, {total(a, n), total(b, n)}});
    scale<<<8, 64>>>(a, NULL, n);
    LAUNCH(scale, n, b, a, n);
    history.push_back({1, {total(a, n), total(b, n)}});

    for (const auto& h : history)
        std::cout << "step " << h.first << ": " << h.second.first << " " << h.second.second << "\n";
    cudaFree(a);
    cudaFree(b);
    return 0;
}
