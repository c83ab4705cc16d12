// Chebyshev distance from a seed voxel, on a 3D grid in managed memory.
#include <iostream>

struct Volume {
    int nx, ny, nz;
    int* cells;
    __host__ __device__ int& at(int x, int y, int z) const { return cells[(z * ny + y) * nx + x]; }
};

__global__ void distanceFrom(Volume vol, int3 seed) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= vol.nx || y >= vol.ny || z >= vol.nz) return;
    int d = max(abs(x - seed.x), max(abs(y - seed.y), abs(z - seed.z)));
    vol.at(x, y, z) = min(vol.at(x, y, z), d);
}

int main() {
    Volume vol = {19, 10, 7, nullptr};
    const int count = vol.nx * vol.ny * vol.nz;
    cudaMallocManaged(&vol.cells, count * sizeof(int));
    for (int i = 0; i < count; i++) vol.cells[i] = 1000;

    dim3 block(8, 4, 2), grid(3, 3, 4);
    const int3 seeds[] = {make_int3(2, 2, 1), make_int3(16, 8, 5)};
    for (int3 seed : seeds) {
        distanceFrom<<<grid, block>>>(vol, seed);
        cudaDeviceSynchronize();
        int sum = 0;
        for (int i = 0; i < count; i++) sum += vol.cells[i];
        std::cout << "sum " << sum << ", corner " << vol.at(18, 9, 6) << std::endl;
    }
    cudaFree(vol.cells);
    return 0;
}
