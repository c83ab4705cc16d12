#include "scalar_multiply.hpp"

#include "primer/check.hpp"

namespace scalar_multiply {

__global__ void multiply(float* value, float factor) {
    *value *= factor;
}

// The five steps of every CUDA program: allocate, copy in, launch, copy out, free.
float multiplyOnGpu(float value, float factor) {
    float* onDevice = nullptr;
    PRIMER_CHECK(cudaMalloc(&onDevice, sizeof(float)));
    PRIMER_CHECK(cudaMemcpy(onDevice, &value, sizeof(float), cudaMemcpyHostToDevice));

    multiply<<<1, 1>>>(onDevice, factor);
    PRIMER_CHECK_LAUNCH();

    // The launch has only queued the kernel. This copy waits for it.
    PRIMER_CHECK(cudaMemcpy(&value, onDevice, sizeof(float), cudaMemcpyDeviceToHost));
    PRIMER_CHECK(cudaFree(onDevice));
    return value;
}

}  // namespace scalar_multiply
