// What the rewriter turns __shared__, __device__, __constant__ and __managed__ variables into.
#pragma once

#include "launch.h"

namespace primer {
namespace emulator {

constexpr size_t kMaxStaticSharedBytes = 48 << 10;
constexpr size_t kMaxConstantBytes = 64 << 10;

enum class Space { Device, Managed, Pinned, Constant, Shared };

// There is one for each declaration, and its address identifies the variable.
struct SharedVariable {
    const char* name;
    size_t bytes;
};

// Each variable lives apart from the others, so that an overflow cannot hide in a neighbour.
void* sharedMemoryOf(const SharedVariable& variable);
void* dynamicSharedMemory();

// Naming `counted` anywhere adds `bytes` to the kernel's total before main() starts.
template <typename Tag, int number, size_t bytes>
struct StaticShared {
    static const size_t counted;
};
template <typename Tag, int number, size_t bytes>
const size_t StaticShared<Tag, number, bytes>::counted = KernelOf<Tag>::kernel.staticSharedBytes +=
    bytes;

// As under nvcc, the host has an object of its own for each variable, which holds the first value.
void* placeVariable(const char* name, Space space, const volatile void* onHost, size_t bytes);

template <Space space, typename T>
T& deviceVariable(const char* name, T& onHost) {
    static_assert(space != Space::Constant || sizeof(T) <= kMaxConstantBytes,
                  "a GPU has 64 KiB of constant memory");
    return *static_cast<T*>(placeVariable(name, space, __builtin_addressof(onHost), sizeof(T)));
}

// For a first value that holds another variable's address, and so is known only later.
bool copyFirstValue(const volatile void* onHost);

// The address that host code gets when it names a device variable. Others pass through.
void* hostSideOf(const volatile void* address);

template <typename T>
T& hostSide(T& object) {
    return *static_cast<T*>(hostSideOf(__builtin_addressof(object)));
}
template <typename T>
T hostSide(const T&& value) {
    return value;
}

}  // namespace emulator
}  // namespace primer
