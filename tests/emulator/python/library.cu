// A library for ctypes. Each build of it has a STEP of its own.
#include <cuda_pipeline.h>

#include <cassert>

#ifndef STEP
#define STEP 1
#endif

__device__ int launches;
__managed__ int lastStep = STEP;

__global__ void addStep(unsigned char* values) {
    values[threadIdx.x] += STEP;
    if (threadIdx.x == 0) lastStep = STEP * ++launches;
}

__global__ void fill(unsigned char* values, int value) {
    values[threadIdx.x] = value;
}

__global__ void race(unsigned char* values) {
    values[0] = threadIdx.x;
}

__global__ void reverse(int* values, int mistake) {
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    if (mistake == 1) __pipeline_memcpy_async(&tile[threadIdx.x], values, sizeof(int));
    if (mistake != 2) __syncthreads();
    assert(mistake != 3);
    values[mistake == 4 ? 1 << 28 : threadIdx.x] = tile[63 - threadIdx.x];
}

extern "C" unsigned char* allocate(int count) {
    unsigned char* values = nullptr;
    return cudaMalloc(&values, count) == cudaSuccess ? values : nullptr;
}

extern "C" int run(unsigned char* values, int count) {
    addStep<<<1, count>>>(values);
    return cudaDeviceSynchronize() == cudaSuccess ? lastStep : -1;
}

extern "C" void set(unsigned char* values, int count, int value) {
    value < 0 ? race<<<1, count>>>(values) : fill<<<1, count>>>(values, value);
}

extern "C" int first(const unsigned char* values) {
    unsigned char value = 0;
    return cudaMemcpy(&value, values, 1, cudaMemcpyDeviceToHost) == cudaSuccess ? value : -1;
}

// Like many libraries, it exits if a call fails. Mistakes 5 and 6 are the host's.
extern "C" int runWithMistake(int mistake) {
    static int* values = nullptr;
    if (values == nullptr && cudaMallocManaged(&values, 256) == cudaSuccess) *values = 0;
    reverse<<<1, mistake == 6 ? 2048 : 64>>>(values, mistake);
    if (mistake != 5 && cudaDeviceSynchronize() != cudaSuccess) exit(3);
    return values[0];
}

extern "C" int callBack() {
    int calls = 0;
    cudaLaunchHostFunc(nullptr, [](void* count) { ++*static_cast<int*>(count); }, &calls);
    return cudaDeviceSynchronize() == cudaSuccess ? calls : -1;
}
