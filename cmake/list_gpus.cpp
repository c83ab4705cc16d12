// Prints each GPU's architecture, such as 90, for PrimerArchitectures.cmake.
#include <cuda_runtime.h>

#include <cstdio>

int main() {
    cudaDeviceProp properties{};
    for (int device = 0; cudaGetDeviceProperties(&properties, device) == cudaSuccess; ++device) {
        std::printf("%d%d\n", properties.major, properties.minor);
    }
}
