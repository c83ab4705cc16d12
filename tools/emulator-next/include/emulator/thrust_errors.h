// CUDA's errors in a thrust::system_error. This comes after Thrust's headers, because that class
// needs some of them that need ours.
#pragma once

#include <thrust/system_error.h>

#include <string>

#include "thrust_scope.h"

// NOLINTBEGIN(readability-identifier-naming)
THRUST_NAMESPACE_BEGIN
namespace system {

inline const error_category& cuda_category() {
    struct Category : error_category {
        const char* name() const override { return "cuda"; }
        std::string message(int code) const override {
            const auto error = static_cast<cudaError_t>(code);
            return std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error);
        }
    };
    static const Category category{};
    return category;
}

}  // namespace system

using system::cuda_category;
THRUST_NAMESPACE_END
// NOLINTEND(readability-identifier-naming)

inline void primer::emulator::ThrustScope::fail(cudaError_t error, const char* name) {
    throw thrust::system_error(error, thrust::cuda_category(), name);
}
