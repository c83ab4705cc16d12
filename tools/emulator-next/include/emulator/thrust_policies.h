// thrust::cuda::par and its relatives. thrust::device is another object of the same type.
#pragma once

#include <thrust/detail/allocator_aware_execution_policy.h>

#include "thrust_system.h"

// NOLINTBEGIN(readability-identifier-naming)
THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {
namespace detail {

template <typename Policy>
struct stream_policy_base : execution_policy<Policy>, ::primer::emulator::InStream {
    Policy on(cudaStream_t chosen) const {
        Policy policy = static_cast<const Policy&>(*this);
        policy.stream = chosen;
        return policy;
    }
};

struct stream_policy : stream_policy_base<stream_policy> {};

struct par_t : execution_policy<par_t>,
               thrust::detail::allocator_aware_execution_policy<stream_policy_base> {
    constexpr par_t() : execution_policy<par_t>() {}

    stream_policy on(cudaStream_t stream) const { return stream_policy().on(stream); }
};

}  // namespace detail

// The second waits too, which it may do on a GPU as well.
static const detail::par_t par;
static const detail::par_t par_nosync;

}  // namespace cuda
}  // namespace system

namespace cuda {
using system::cuda::par;
using system::cuda::par_nosync;
}  // namespace cuda
THRUST_NAMESPACE_END
// NOLINTEND(readability-identifier-naming)
