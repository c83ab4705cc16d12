#include "vector_add.hpp"

#include "primer/check.hpp"
#include "primer/grid.hpp"
#include "primer/timer.hpp"

namespace vector_add {

// Variant 1: one element per thread.
__global__ void addNaive(const float* a, const float* b, float* sum, size_t size) {
    // The built-in indices have 32 bits. Convert to size_t first, or their product can overflow.
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < size) sum[i] = a[i] + b[i];  // the last block may reach past the end
}

// Variant 2: a grid-stride loop. Each thread steps through the array by the size of the grid, so
// the result is right with any number of blocks.
__global__ void addGridStride(const float* a, const float* b, float* sum, size_t size) {
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += stride) {
        sum[i] = a[i] + b[i];
    }
}

// Variant 3: each access moves a float4, which is four floats. Memory takes a long time to answer,
// so it pays to ask for many bytes at once. A float4 must start at a multiple of 16 bytes, as
// cudaMalloc's arrays do.
__global__ void addFloat4(const float* a, const float* b, float* sum, size_t size) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const size_t quads = size / 4;
    if (i < quads) {
        const float4 p = reinterpret_cast<const float4*>(a)[i];
        const float4 q = reinterpret_cast<const float4*>(b)[i];
        reinterpret_cast<float4*>(sum)[i] = make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w);
    } else if (i == quads) {
        // One more thread takes the last elements, which do not fill a float4.
        for (size_t rest = 4 * quads; rest < size; ++rest) sum[rest] = a[rest] + b[rest];
    }
}

namespace {

void launchNaive(const float* a, const float* b, float* sum, size_t size, unsigned threads) {
    addNaive<<<primer::blocksFor(size, threads), threads>>>(a, b, sum, size);
    PRIMER_CHECK_LAUNCH();
}

void launchGridStride(const float* a, const float* b, float* sum, size_t size, unsigned threads) {
    const unsigned blocks = primer::residentBlocks(addGridStride, threads);
    addGridStride<<<blocks, threads>>>(a, b, sum, size);
    PRIMER_CHECK_LAUNCH();
}

void launchFloat4(const float* a, const float* b, float* sum, size_t size, unsigned threads) {
    addFloat4<<<primer::blocksFor(size, size_t{4} * threads), threads>>>(a, b, sum, size);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

std::vector<primer::Variant<Launch>> variants() {
    return {{"naive", launchNaive}, {"grid-stride", launchGridStride}, {"float4", launchFloat4}};
}

StepSeconds addOnGpu(Launch* launch, unsigned threads, const std::vector<float>& a,
                     const std::vector<float>& b, std::vector<float>& sum) {
    const size_t bytes = sum.size() * sizeof(float);
    float* deviceA = nullptr;
    float* deviceB = nullptr;
    float* deviceSum = nullptr;
    PRIMER_CHECK(cudaMalloc(&deviceA, bytes));
    PRIMER_CHECK(cudaMalloc(&deviceB, bytes));
    PRIMER_CHECK(cudaMalloc(&deviceSum, bytes));

    const primer::Timing copyIn = primer::timeOnGpu([&] {
        PRIMER_CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
        PRIMER_CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));
    });
    const primer::Timing kernel =
        primer::timeOnGpu([&] { launch(deviceA, deviceB, deviceSum, sum.size(), threads); });
    const primer::Timing copyOut = primer::timeOnGpu(
        [&] { PRIMER_CHECK(cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost)); });

    PRIMER_CHECK(cudaFree(deviceA));
    PRIMER_CHECK(cudaFree(deviceB));
    PRIMER_CHECK(cudaFree(deviceSum));
    return {copyIn.seconds, kernel.seconds, copyOut.seconds};
}

}  // namespace vector_add
