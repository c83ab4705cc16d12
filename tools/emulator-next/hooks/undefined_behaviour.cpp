// What a checked program calls when an index, a pointer, a sum or a local variable is wrong.
#include <algorithm>
#include <cstring>

#include "checker/shadow.hpp"
#include "emulator/checks.h"
#include "hooks/watch.hpp"
#include "model/device.hpp"
#include "model/memory.hpp"

namespace primer::emulator {
namespace {

bool isWatchedThread() {
    return inKernel() && Unwatched::depth == 0;
}

// UndefinedBehaviorSanitizer's descriptions of a check.
struct SourcePosition {
    const char* file;
    uint32_t line;
    uint32_t column;
};
struct BoundsDetails {
    SourcePosition position;
    const char* arrayType;  // four bytes of flags, then its name
};
struct PointerDetails {
    SourcePosition position;
    const char* type;
    unsigned char log2OfAlignment;
};

}  // namespace

void noteVectorPointer(const volatile void* pointer, size_t alignment) {
    const void* address = const_cast<const void*>(pointer);
    if (reinterpret_cast<uintptr_t>(address) % alignment == 0) return;
    const Unwatched unwatched;
    const MachineLock lock;
    if (Region* region = memory().find(address))
        notify(&Observer::castToMisalignedVector, *region, address, alignment);
}

void markUnset(const volatile void* address, size_t bytes) {
    if (inKernel()) std::memset(const_cast<void*>(address), kFreshByte, bytes);
}

void requireSet(const volatile void* address, size_t bytes, const char* name) {
    // Outside the stack, the index was wrong, which another check reports.
    const auto* value = static_cast<const char*>(const_cast<const void*>(address));
    if (isWatchedThread() && isPrivate(value) && looksFresh(value, bytes))
        notify(&ThreadObserver::usedUnsetLocal, name, __builtin_return_address(0));
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void __ubsan_handle_out_of_bounds(const BoundsDetails* details, uintptr_t index) {
    if (!isWatchedThread()) return;
    const long long value =
        index > UINT32_MAX ? static_cast<long long>(index) : static_cast<int>(index);
    notify(&ThreadObserver::indexedOutside, details->arrayType + 4, value,
           __builtin_return_address(0));
}

void __ubsan_handle_type_mismatch_v1(const PointerDetails* details, const void* pointer) {
    if (isWatchedThread())
        notify(&ThreadObserver::pointerMisaligned, pointer, size_t{1} << details->log2OfAlignment);
}

void __ubsan_handle_add_overflow() {
    if (isWatchedThread()) notify(&ThreadObserver::overflowed, __builtin_return_address(0));
}
void __ubsan_handle_sub_overflow() __attribute__((alias("__ubsan_handle_add_overflow")));
void __ubsan_handle_mul_overflow() __attribute__((alias("__ubsan_handle_add_overflow")));
void __ubsan_handle_negate_overflow() __attribute__((alias("__ubsan_handle_add_overflow")));
void __ubsan_handle_divrem_overflow() __attribute__((alias("__ubsan_handle_add_overflow")));
void __ubsan_handle_alignment_assumption() {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace primer::emulator
