// The less common ways to declare and launch things.
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <memory>

using namespace std;

struct Particle {
    float x, y, z;
    __host__ __device__ Particle(float a = 0) : x{a}, y{2 * a}, z(3 * a) {}
    __device__ Particle operator+(Particle other) const { return Particle(x + other.x); }
};

__constant__ float weights[] = {0.5f, 0.25f}, bias = 2;
__device__ const int kDepth = 4;

__device__ int factorial(int n) {
    return n < 2 ? 1 : n * factorial(n - 1);
}

namespace shapes {
template <typename T, int kSize>
__global__ void __launch_bounds__(kSize) mirror(T* data, T add = 1) {
    __shared__ __align__(16) T front[kSize], back[kSize];
    extern __shared__ unsigned char raw[];
    T* extra = reinterpret_cast<T*>(raw);
    front[threadIdx.x] = back[kSize - 1 - threadIdx.x] = data[threadIdx.x];
    extra[threadIdx.x] = add;
    __syncthreads();
    const auto pick = [=](int i) { return back[i] + extra[(i + 1) % kSize]; };
    data++;
    data[int(threadIdx.x) - 1] = pick(threadIdx.x) + 0 * front[0];
}
}  // namespace shapes

extern "C" __global__ void build(Particle* particles) {
    particles[threadIdx.x] = Particle(threadIdx.x * weights[1] + bias) + Particle(1);
    int table[kDepth];
#pragma unroll kDepth
    for (int i = 0; i < kDepth; ++i) table[i] = factorial(i + 1);
    int* heap = static_cast<int*>(::malloc(sizeof(int)));
    *heap = table[threadIdx.x];
    assert(*heap > 0);
    printf("%s first %d\n", __func__, *heap);
    printf("%s second %.2f\n", __func__, particles[threadIdx.x].z);
    ::free(heap);
}

int main() {
    const auto host = make_shared<int>(32);
    int* data;
    cudaMallocManaged(&data, 32 * sizeof(int));
    for (int i = 0; i < *host; ++i) data[i] = i;
    if (data) shapes::mirror<int, (1 << 5)><<<1, min(*host, 64), 32 * sizeof(int)>>>(data);
    void (*kernels[])(int*, int) = {shapes::mirror<int, 32>};
    kernels[0]<<<1, 32, 128>>>(data, 10);
    (*kernels[0])<<<1, 64, 256>>>(data, 10);
    printf("past its bounds: %d\n", cudaGetLastError() != cudaSuccess);
    cudaDeviceSynchronize();
    printf("data %d %d\n", data[0], data[31]);

    Particle* particles;
    cudaMalloc(&particles, 2 * sizeof(Particle));
    build<<<1, 2>>>(particles);
    printf("the host speaks first\n");
    cudaDeviceSynchronize();
}
