#include <cstdio>

struct Tariff {
    __host__ __device__ virtual int cost(int km) const { return km; }
};
struct NightTariff : Tariff {
    __host__ __device__ int cost(int km) const override { return 5 + 2 * km; }
};

__device__ int fare(const Tariff* tariff, int km) {
    return tariff->cost(km);  // FAULT
}

__global__ void fares(const Tariff* tariff, int* out) {
    out[threadIdx.x] = fare(tariff, threadIdx.x);
}

int main() {
    int out[16] = {};
    int* deviceOut;
    cudaMalloc(&deviceOut, sizeof(out));
    NightTariff night, *deviceNight;
    cudaMalloc(&deviceNight, sizeof(night));
    cudaMemcpy(deviceNight, &night, sizeof(night), cudaMemcpyHostToDevice);  // FAULT
    fares<<<1, 16>>>(deviceNight, deviceOut);
    cudaMemcpy(out, deviceOut, sizeof(out), cudaMemcpyDeviceToHost);
    printf("10 km cost %d\n", out[10]);
    cudaFree(deviceNight);
    cudaFree(deviceOut);
}

// Expect host-pointer-used-in-a-kernel: virtual call
