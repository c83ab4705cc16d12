#include <stdio.h>

__global__ void leapYears(int first, int* leap) {
    int y = first + threadIdx.x;
    leap[threadIdx.x] = (y % 4 == 0 && y % 100 != 0) || y % 400 == 0;
}

int main() {
    int gpus = 0;
    cudaGetDeviceCount(&gpus);
    // devices are numbered from 0, so this one is never there
    if (cudaSetDevice(gpus) != cudaSuccess) {
        puts("no spare GPU, using the first");
        cudaSetDevice(0);
    }

    int* leap = NULL;
    if (cudaMalloc(&leap, (size_t)1 << 50) != cudaSuccess) {
        puts("no room for a petabyte, asking for less");
        if (cudaMalloc(&leap, 200 * sizeof(int)) != cudaSuccess) return 1;
    }

    int flags[200], total = 0;
    leapYears<<<1, 200>>>(1900, leap);
    if (cudaMemcpy(flags, leap, sizeof(flags), cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    for (int i = 0; i < 200; i++) total += flags[i];
    printf("%d leap years from 1900 to 2099\n", total);
    cudaFree(leap);
    return 0;
}
