// The few parts of the C++ library that nvcc lets device code call, though they lack __device__.
#pragma once

#include <type_traits>

#pragma clang force_cuda_host_device begin
#include <bits/move.h>  // std::move and std::forward

#include <initializer_list>
#pragma clang force_cuda_host_device end

namespace primer {
namespace emulator {

// nvcc runs no constructor for a __shared__ object. cpu-nvcc puts one that has a constructor here.
template <typename T>
union Unconstructed {
    __device__ Unconstructed() {}
    __device__ ~Unconstructed() {}

    T value;
};

}  // namespace emulator
}  // namespace primer
