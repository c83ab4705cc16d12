// Guards that choose between a new card's instructions and an old card's fallback.
#include <cstdio>

#if __CUDA_ARCH__ >= 530
#include <cuda_fp16.h>
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double* total, double amount) {
    return *total += amount;
}
#endif

#if __CUDA_ARCH__ >= 800
__device__ int oldestCard = 80;
__device__ int warpSum(int value) {
    return __reduce_add_sync(0xffffffff, value);
}
#else
__device__ int oldestCard = 0;
__device__ int warpSum(int /*value*/) {
    return -1;
}
#endif

__managed__ double total;

__global__ void sumLanes() {
#if __CUDA_ARCH__ >= 530
    const int sum = warpSum(static_cast<int>(threadIdx.x));
    if (threadIdx.x == 0) atomicAdd(&total, sum + __half2float(__float2half(2049.0F)));
#endif
}

int main() {
    sumLanes<<<2, 32>>>();
    int oldest = 0;
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    if (cudaMemcpyFromSymbol(&oldest, oldestCard, sizeof(oldest)) != cudaSuccess) return 1;
    printf("total %.1f, built for %d or newer\n", total, oldest);
    return 0;
}
