#include "support/gpu_test.hpp"

#include <cuda_runtime.h>

#include <cstdlib>
#include <string>

#include "primer/backend.hpp"
#include "primer/check.hpp"

namespace primer::test {

void GpuTest::SetUp() {
    const char* setting = std::getenv("PRIMER_REQUIRE_GPU");
    const bool required = setting != nullptr && std::string(setting) == "1";
    if (required && kEmulated) FAIL() << "PRIMER_REQUIRE_GPU=1, but this is an emulator build";
    try {
        PRIMER_CHECK(cudaFree(nullptr));
    } catch (const CudaError& error) {
        if (required) FAIL() << "PRIMER_REQUIRE_GPU=1, but " << error.what();
        GTEST_SKIP() << "no usable GPU: " << cudaGetErrorName(error.code());
    }
}

bool hasFreeDeviceMemory(double bytes) {
    size_t freeBytes = 0;
    size_t totalBytes = 0;
    PRIMER_CHECK(cudaMemGetInfo(&freeBytes, &totalBytes));
    return !kEmulated && bytes < 0.9 * static_cast<double>(freeBytes);
}

testing::AssertionResult passes(const Verdict& verdict) {
    return verdict.passed ? testing::AssertionSuccess()
                          : testing::AssertionFailure() << verdict.message;
}

}  // namespace primer::test
