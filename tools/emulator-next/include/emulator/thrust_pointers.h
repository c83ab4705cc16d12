// The pointer of a universal_vector. Host code uses its elements directly.
#pragma once

#include <thrust/detail/pointer.h>
#include <thrust/detail/reference.h>

#include "thrust_system.h"

// NOLINTBEGIN(readability-identifier-naming)
THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {

template <typename T>
using universal_pointer = thrust::pointer<T, tag, typename std::add_lvalue_reference<T>::type>;

}  // namespace cuda
}  // namespace system
THRUST_NAMESPACE_END
// NOLINTEND(readability-identifier-naming)
