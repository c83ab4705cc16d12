// Someone else's program, which uses primer::common.
#include <cstdio>
#include <primer/buffer.hpp>

__global__ void twice(int* values) {
    values[threadIdx.x] *= 2;
}

int main() {
    try {
        primer::DeviceBuffer<int> values(std::vector<int>{1, 21});
        twice<<<1, 2>>>(values.data());
        PRIMER_CHECK_LAUNCH();
        std::printf("answer %d\n", values.download()[1]);
    } catch (const primer::CudaError& error) {
        std::printf("%s\n", error.what());
    }
}
