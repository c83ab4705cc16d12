// Turns CUDA's error codes into exceptions that say where, what and why.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

#include "primer/advice.hpp"

// Wrap every runtime call: PRIMER_CHECK(cudaMalloc(&pointer, bytes));
#define PRIMER_CHECK(call) ::primer::check((call), #call, __FILE__, __LINE__)

// Put this after every launch. <<<>>> returns nothing, and a launch that never started
// is not reported by a later cudaDeviceSynchronize.
#define PRIMER_CHECK_LAUNCH() \
    ::primer::check(cudaGetLastError(), "the kernel launch", __FILE__, __LINE__)

namespace primer {

class CudaError : public std::runtime_error {
public:
    CudaError(cudaError_t code, const std::string& message)
        : std::runtime_error(message), code_(code) {}

    cudaError_t code() const { return code_; }

private:
    cudaError_t code_;
};

inline void check(cudaError_t error, const char* call, const char* file, int line) {
    if (error == cudaSuccess) return;

    int driverVersion = 0;  // stays 0 when there is no driver
    cudaDriverGetVersion(&driverVersion);
    cudaGetLastError();  // or the next launch check would report this error again
    const Advice advice = adviceFor(error, driverVersion, CUDART_VERSION);
    throw CudaError(error, std::string(call) + " failed at " + file + ":" + std::to_string(line) +
                               "\n  " + cudaGetErrorName(error) + ": " + cudaGetErrorString(error) +
                               "\n  Likely cause: " + advice.cause + "\n  Fix: " + advice.cure);
}

}  // namespace primer
