// Lets a __host__ __device__ function that tests __CUDA_ARCH__ choose between its two bodies.
#pragma once

namespace primer {
namespace emulator {

// The answer cannot change while the caller runs.
bool runsOnDevice() noexcept __attribute__((const));

}  // namespace emulator
}  // namespace primer
