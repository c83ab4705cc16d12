// Where a device_vector and a universal_vector get their memory.
#pragma once

#include <thrust/mr/allocator.h>
#include <thrust/mr/memory_resource.h>
#include <thrust/system/cpp/memory_resource.h>

#include "thrust_pointers.h"

// NOLINTBEGIN(readability-identifier-naming)
THRUST_NAMESPACE_BEGIN
namespace detail {
template <typename T, typename Allocator>
class vector_base;
}  // namespace detail

namespace system {
namespace cuda {

template <typename Pointer, bool isManaged>
class resource final : public mr::memory_resource<Pointer> {
public:
    Pointer do_allocate(size_t bytes, size_t /*alignment*/ = THRUST_MR_DEFAULT_ALIGNMENT) override {
        return Pointer(cuda::allocate(bytes, isManaged));
    }
    void do_deallocate(Pointer pointer, size_t /*bytes*/, size_t /*alignment*/) override {
        (void)::primer::emulator::freeForThrust(pointer.get());
    }
};

using memory_resource = resource<thrust::pointer<void, tag, tagged_reference<void, tag>>, false>;
using universal_memory_resource = resource<universal_pointer<void>, true>;

// Both sides can use managed memory, as they can pinned memory.
using universal_host_pinned_memory_resource = universal_memory_resource;

template <typename T>
using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;
template <typename T>
using universal_host_pinned_allocator = universal_allocator<T>;

template <typename T, typename Allocator = universal_allocator<T>>
using universal_vector = thrust::detail::vector_base<T, Allocator>;
template <typename T>
using universal_host_pinned_vector = universal_vector<T>;

}  // namespace cuda
}  // namespace system
THRUST_NAMESPACE_END
// NOLINTEND(readability-identifier-naming)
