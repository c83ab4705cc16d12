// Comes after Thrust's headers, because its exception class needs some that need ours.
#pragma once

#include <thrust/system/cuda/error.h>

#include "thrust_scope.h"

inline void primer::emulator::ThrustScope::fail(cudaError_t error, const char* name) {
    throw thrust::system_error(error, thrust::cuda_category(), name);
}
