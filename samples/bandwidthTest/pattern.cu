#include "pattern.hpp"

#include "primer/buffer.hpp"
#include "primer/grid.hpp"

namespace bandwidth_test {

constexpr unsigned kThreads = 256;

// A hash of the whole 64-bit position, so that bytes copied to the wrong place are noticed.
__host__ __device__ uint8_t patternAt(uint64_t position) {
    return static_cast<uint8_t>((position + 1) * 0x9e3779b97f4a7c15ULL >> 57);
}

__global__ void fill(uint8_t* data, size_t bytes) {
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < bytes; i += stride) {
        data[i] = patternAt(i);
    }
}

__global__ void findFirstWrong(const uint8_t* data, size_t bytes, unsigned long long* first) {
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < bytes; i += stride) {
        if (data[i] != patternAt(i)) {
            atomicMin(first, static_cast<unsigned long long>(i));
            return;
        }
    }
}

void writePattern(uint8_t* onDevice, size_t bytes) {
    fill<<<primer::residentBlocks(fill, kThreads), kThreads>>>(onDevice, bytes);
    PRIMER_CHECK_LAUNCH();
}

primer::Verdict checkPattern(const uint8_t* onDevice, size_t bytes) {
    primer::DeviceBuffer<unsigned long long> first(std::vector<unsigned long long>{bytes});
    const unsigned blocks = primer::residentBlocks(findFirstWrong, kThreads);
    findFirstWrong<<<blocks, kThreads>>>(onDevice, bytes, first.data());
    PRIMER_CHECK_LAUNCH();

    const size_t index = first.download()[0];
    if (index == bytes) return {};
    uint8_t actual = 0;
    PRIMER_CHECK(cudaMemcpy(&actual, onDevice + index, 1, cudaMemcpyDeviceToHost));
    return primer::mismatch(index, actual, patternAt(index));
}

}  // namespace bandwidth_test
