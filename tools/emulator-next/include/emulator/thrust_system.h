// The device, as a system of Thrust's. It inherits every algorithm from the CPU back end, but has a
// tag of its own, so that work on the device can be told from work on the host.
#pragma once

#include <thrust/system/cpp/detail/execution_policy.h>
#include <thrust/system/detail/bad_alloc.h>

#include <string>
#include <type_traits>

#include "kernel.h"
#include "thrust_scope.h"

// NOLINTBEGIN(readability-identifier-naming)
THRUST_NAMESPACE_BEGIN
namespace system {
namespace cuda {

struct tag;

template <typename Policy>
struct execution_policy;

template <typename Policy>
struct device_policy_base : cpp::execution_policy<Policy>, ::primer::emulator::OnDevice {
    // Thrust would take this conversion to mean that the host can read the device's memory.
    operator cpp::tag() const = delete;
};

template <>
struct execution_policy<tag> : device_policy_base<tag> {
    using tag_type = tag;
};

struct tag : execution_policy<tag> {};

template <typename Policy>
struct execution_policy : device_policy_base<Policy> {
    using tag_type = tag;
    operator tag() const { return {}; }
};

// Thrust finds each function below by its policy's type, and prefers it to the CPU back end's.

template <typename Policy>
cpp::execution_policy<Policy>& onCpu(execution_policy<Policy>& policy) {
    return policy;
}

// A copy between the host and the device is the device's work.
template <typename Device, typename Host>
Device& select_system(execution_policy<Device>& device, cpp::execution_policy<Host>& /*host*/) {
    return static_cast<Device&>(device);
}
template <typename Host, typename Device>
Device& select_system(cpp::execution_policy<Host>& /*host*/, execution_policy<Device>& device) {
    return static_cast<Device&>(device);
}
template <typename First, typename Second>
First& select_system(execution_policy<First>& first, execution_policy<Second>& /*second*/) {
    return static_cast<First&>(first);
}

// Single elements, as in `vector[0] = 1`.
template <typename Policy, typename Pointer>
auto get_value(execution_policy<Policy>& policy, Pointer from)
    -> decltype(get_value(onCpu(policy), from)) {
    const ::primer::emulator::ThrustScope scope(policy, {"Thrust", ""});
    return get_value(onCpu(policy), from);
}
template <typename Policy, typename To, typename From>
void assign_value(execution_policy<Policy>& policy, To to, From from) {
    const ::primer::emulator::ThrustScope scope(policy, {"Thrust", ""});
    assign_value(onCpu(policy), to, from);
}
template <typename Policy, typename First, typename Second>
void iter_swap(execution_policy<Policy>& policy, First first, Second second) {
    const ::primer::emulator::ThrustScope scope(policy, {"Thrust", ""});
    iter_swap(onCpu(policy), first, second);
}

// A .cpp file may copy a device_vector too, and the rewriter does not see such a file.
template <typename Policy, typename From, typename To>
To copy(execution_policy<Policy>& policy, From first, From last, To to) {
    const ::primer::emulator::ThrustScope scope(policy, {"thrust::copy", __PRETTY_FUNCTION__});
    return copy(onCpu(policy), first, last, to);
}
template <typename Policy, typename From, typename Size, typename To>
To copy_n(execution_policy<Policy>& policy, From first, Size count, To to) {
    const ::primer::emulator::ThrustScope scope(policy, {"thrust::copy_n", __PRETTY_FUNCTION__});
    return copy_n(onCpu(policy), first, count, to);
}

// A GPU adds in a tree. A float sum from left to right would be far less exact, and stop at 2^24.
template <typename Policy, typename Iterator, typename Real, typename Operation>
typename std::enable_if<std::is_floating_point<Real>::value, Real>::type reduce(
    execution_policy<Policy>& policy, Iterator first, Iterator last, Real start, Operation add) {
    if (last - first <= 32) return reduce(onCpu(policy), first, last, start, add);
    const Iterator middle = first + (last - first) / 2;
    const Real left = reduce(policy, first, middle, start, add);
    return add(left, reduce(policy, middle + 1, last, static_cast<Real>(*middle), add));
}

inline void* allocate(size_t bytes, bool isManaged) {
    void* pointer = nullptr;
    const cudaError_t error = ::primer::emulator::allocateForThrust(&pointer, bytes, isManaged);
    if (error == cudaSuccess) return pointer;
    (void)cudaGetLastError();
    throw system::detail::bad_alloc(std::string(cudaGetErrorName(error)) + ": " +
                                    cudaGetErrorString(error));
}

inline void* rawPointer(const void* pointer) {
    return const_cast<void*>(pointer);
}
template <typename Pointer>
auto rawPointer(Pointer pointer) -> decltype(rawPointer(pointer.get())) {
    return rawPointer(pointer.get());
}

// Memory for device_malloc, and for an algorithm's own use.
template <typename Policy>
void* malloc(execution_policy<Policy>& /*policy*/, size_t bytes) {
    if (::primer::emulator::isInKernel()) return ::primer::emulator::device::malloc(bytes);
    return allocate(bytes, false);
}
template <typename Policy, typename Pointer>
void free(execution_policy<Policy>& /*policy*/, Pointer pointer) {
    if (::primer::emulator::isInKernel()) {
        ::primer::emulator::device::free(rawPointer(pointer));
    } else {
        (void)::primer::emulator::freeForThrust(rawPointer(pointer));
    }
}

}  // namespace cuda
}  // namespace system

namespace cuda {
using system::cuda::execution_policy;
using system::cuda::tag;
}  // namespace cuda

// In a kernel, thrust::seq takes its memory from the device's heap.
namespace detail {
struct seq_t;

inline void* malloc(seq_t& /*policy*/, size_t bytes) {
    return ::primer::emulator::device::malloc(bytes);
}
template <typename Pointer>
void free(seq_t& /*policy*/, Pointer pointer) {
    ::primer::emulator::device::free(system::cuda::rawPointer(pointer));
}
}  // namespace detail
THRUST_NAMESPACE_END
// NOLINTEND(readability-identifier-naming)
