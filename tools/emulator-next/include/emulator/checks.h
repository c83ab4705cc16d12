// What the rewriter adds under --check, for mistakes that no load or store reveals.
#pragma once

#include <type_traits>

#include "api.h"

namespace primer {
namespace emulator {

// Any file compiled with --check or --profile turns that tool on, so linking needs no flag.
bool enableChecker();
bool enableCounters();
bool keepGoing();
#ifdef PRIMER_EMULATOR_CHECK
static const bool kCheckerEnabled = enableChecker();
#endif
#ifdef PRIMER_EMULATOR_KEEP_GOING
static const bool kKeepsGoing = keepGoing();
#endif
#ifdef PRIMER_EMULATOR_PROFILE
static const bool kCountersEnabled = enableCounters();
#endif

// Follows each CUDA call that is a statement by itself.
void resultIgnored();

// Stands for a cudaGetLastError() that is a statement by itself.
void discardLastError();

// These stand for calls of cudaMemset, and notice a float that it would cut down to a byte.
void noteFloatFill(double value);

template <typename T>
PRIMER_INLINE int fillByte(T value) {
    if (std::is_floating_point<T>::value) noteFloatFill(static_cast<double>(value));
    return static_cast<int>(value);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMemsetWatched(void* to, T value, size_t bytes) {
    return cudaMemset(to, fillByte(value), bytes);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMemsetAsyncWatched(void* to, T value, size_t bytes,
                                                 cudaStream_t stream = nullptr) {
    return cudaMemsetAsync(to, fillByte(value), bytes, stream);
}

// Only a thread that reaches the kernel's closing brace has skipped a barrier. The others returned.
void reachEndOfKernel();

// The first variable of each kernel. A fault in the thread's last store is reported while the
// kernel's frame still exists, where a debugger can show it.
void leaveKernel();
struct KernelScope {
    PRIMER_INLINE ~KernelScope() { leaveKernel(); }
};

// For a harness that is about to read the last error itself: that does not excuse the program.
void reportIgnoredErrors();

// clang does not report the alignment of a struct that is copied, so casts are noted in its place.
void noteVectorPointer(const volatile void* pointer, size_t alignment);

template <typename Pointer>
class VectorPointer {
public:
    template <typename From>
    PRIMER_INLINE VectorPointer(From&& from) : pointer_((Pointer)from) {  // NOLINT
        noteVectorPointer(pointer_, sizeof(*pointer_));
    }
    PRIMER_INLINE operator Pointer() const { return pointer_; }

private:
    Pointer pointer_;
};

template <typename To, typename From>
PRIMER_INLINE typename std::enable_if<std::is_pointer<To>::value, To>::type vectorCast(From from) {
    return VectorPointer<To>(reinterpret_cast<To>(from));
}
template <typename To, typename From>
PRIMER_INLINE typename std::enable_if<!std::is_pointer<To>::value, To>::type vectorCast(
    From& from) {
    return *vectorCast<typename std::add_pointer<To>::type>(__builtin_addressof(from));
}

// A local variable with no first value is filled with a pattern, and tested where it is first used.
void markUnset(const volatile void* address, size_t bytes);
void requireSet(const volatile void* address, size_t bytes, const char* name);

// In a smaller type, the pattern could be a real value.
template <typename T>
constexpr bool showsUnset() {
    return std::is_arithmetic<T>::value && sizeof(T) >= 4;
}

template <typename T>
PRIMER_INLINE void declaredUnset(T& variable, bool isVector = false) {
    if (isVector || showsUnset<typename std::remove_all_extents<T>::type>())
        markUnset(__builtin_addressof(variable), sizeof(T));
}

template <typename T>
PRIMER_INLINE T&& firstUse(T&& value, const char* name) {
    if (showsUnset<typename std::remove_reference<T>::type>())
        requireSet(__builtin_addressof(value), sizeof(T), name);
    return static_cast<T&&>(value);
}

}  // namespace emulator
}  // namespace primer
