// The few parts of the C++ library that nvcc lets device code call, though they lack __device__.
#pragma once
// Otherwise clang refuses a __device__ twin of a constexpr function.
#pragma clang system_header

#include <type_traits>

#include "qualifiers.h"

#pragma clang force_cuda_host_device begin
#include <initializer_list>
#pragma clang force_cuda_host_device end

namespace std {

template <typename T>
PRIMER_DEVICE constexpr typename remove_reference<T>::type&& move(T&& value) noexcept {
    return static_cast<typename remove_reference<T>::type&&>(value);
}
template <typename T>
PRIMER_DEVICE constexpr T&& forward(typename remove_reference<T>::type& value) noexcept {
    return static_cast<T&&>(value);
}
template <typename T>
PRIMER_DEVICE constexpr T&& forward(typename remove_reference<T>::type&& value) noexcept {
    return static_cast<T&&>(value);
}

}  // namespace std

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
