// The functions that instrumented code calls before each load, store and basic block.
#include <cstring>

#include "checker/shortcuts.hpp"
#include "runtime/observer.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

using Kind = Access::Kind;

PRIMER_INLINE void observe(const Access& access) {
    if (Unwatched::depth > 0) return;
    Region* region = memory().find(access.address);
    if (inKernel()) {
        notify(&Observer::accessed, access, region);
    } else if (region != nullptr) {
        notify(&Observer::hostAccessed, access, *region);
    }
}

// Most accesses are to a thread's own variables or to threadIdx and its kin.
PRIMER_INLINE bool isPrivate(const void* address) {
    const auto within = [&](const void* start, size_t bytes) {
        return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start) < bytes;
    };
    return within(running.stack, kStackBytes) || within(&threadIdx, sizeof(uint3)) ||
           within(&blockIdx, sizeof(uint3)) || within(&blockDim, sizeof(dim3)) ||
           within(&gridDim, sizeof(dim3)) || address == &reachedEnd;
}

// A struct moves in one instruction only if it is aligned to its size; otherwise word by word.
size_t pieceOf(size_t bytes) {
    return bytes % 4 == 0 ? 4 : bytes % 2 == 0 ? 2 : 1;
}

size_t pieceOfCopy(const void* address, size_t bytes) {
    const bool looksLikeVector =
        (bytes == 8 || bytes == 16) && reinterpret_cast<uintptr_t>(address) % bytes == 0;
    return looksLikeVector ? bytes : pieceOf(bytes);
}

__attribute__((noinline)) void watchPlain(const void* address, size_t bytes, size_t alignment,
                                          Kind kind, const void* site, const void* frame) {
    observe({static_cast<const char*>(address), bytes, alignment, kind, false, Atomic::Exchange,
             site, frame});
}

PRIMER_INLINE void watch(const void* address, size_t bytes, size_t alignment, Kind kind,
                         const void* site, const void* frame) {
    if (isPrivate(address) || bytes == 0 || observerCount == 0) return;
    if (bytes == 4 && inKernel() && shortcuts.take(site, address, kind == Kind::Write)) return;
    watchPlain(address, bytes, alignment, kind, site, frame);
}

void watchVolatile(const void* address, size_t bytes, Kind kind, const void* site,
                   const void* frame) {
    if (isPrivate(address)) return;
    if (inKernel() && Unwatched::depth == 0) {
        // Old code relies on a warp's lanes making each volatile access together.
        stepWithWarp();
        if (kind == Kind::Read) notePoll(address, bytes);
    }
    observe({static_cast<const char*>(address), bytes, bytes, kind, true, Atomic::Exchange, site,
             frame});
}

}  // namespace

#define PRIMER_WHERE __builtin_return_address(0), __builtin_dwarf_cfa()

void beforeAtomic(const void* address, size_t bytes, Atomic kind) {
    if (!inKernel()) return;
    if (kind != Atomic::Extreme) notePoll(address, bytes);
    observe(
        {static_cast<const char*>(address), bytes, bytes, Kind::Atomic, false, kind, PRIMER_WHERE});
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
extern "C" {

// clang-format off
#define PRIMER_HOOKS(n, name, kind)                                                                           \
    void __tsan_##name##n(void* at) { watch(at, n, n, kind, PRIMER_WHERE); }                                  \
    void __tsan_volatile_##name##n(void* at) { watchVolatile(at, n, kind, PRIMER_WHERE); }                   \
    void __tsan_unaligned_##name##n(void* at) { watch(at, n, 1, kind, PRIMER_WHERE); }                        \
    void __tsan_unaligned_volatile_##name##n(void* at) { watchVolatile(at, n, kind, PRIMER_WHERE); }
#define PRIMER_HOOKS_FOR_SIZE(n) PRIMER_HOOKS(n, read, Kind::Read) PRIMER_HOOKS(n, write, Kind::Write)
PRIMER_HOOKS_FOR_SIZE(1)
PRIMER_HOOKS_FOR_SIZE(2)
PRIMER_HOOKS_FOR_SIZE(4)
PRIMER_HOOKS_FOR_SIZE(8)
PRIMER_HOOKS_FOR_SIZE(16)

void __tsan_read_range(void* at, size_t bytes) { watch(at, bytes, pieceOf(bytes), Kind::Read, PRIMER_WHERE); }
void __tsan_write_range(void* at, size_t bytes) { watch(at, bytes, pieceOf(bytes), Kind::Write, PRIMER_WHERE); }
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void** /*at*/) {}
void __tsan_vptr_update(void** /*at*/, void* /*table*/) {}

// Host code's std::atomic is routed here too, and must still work.
#define PRIMER_UPDATE(bits, T, name) \
    T __tsan_atomic##bits##_##name(T* at, T value, int) { return __atomic_##name(at, value, __ATOMIC_SEQ_CST); }
#define PRIMER_EXCHANGE(bits, T, strength)                                                             \
    int __tsan_atomic##bits##_compare_exchange_##strength(T* at, T* expected, T value, int, int) {     \
        return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    }
#define PRIMER_HOST_ATOMICS(bits, T)                                                                         \
    T __tsan_atomic##bits##_load(const T* at, int) { return __atomic_load_n(at, __ATOMIC_SEQ_CST); }         \
    void __tsan_atomic##bits##_store(T* at, T value, int) { __atomic_store_n(at, value, __ATOMIC_SEQ_CST); } \
    T __tsan_atomic##bits##_exchange(T* at, T value, int) { return __atomic_exchange_n(at, value, __ATOMIC_SEQ_CST); } \
    T __tsan_atomic##bits##_compare_exchange_val(T* at, T old, T value, int, int) { return __sync_val_compare_and_swap(at, old, value); } \
    PRIMER_EXCHANGE(bits, T, strong) PRIMER_EXCHANGE(bits, T, weak)                                          \
    PRIMER_UPDATE(bits, T, fetch_add) PRIMER_UPDATE(bits, T, fetch_sub) PRIMER_UPDATE(bits, T, fetch_and)    \
    PRIMER_UPDATE(bits, T, fetch_or) PRIMER_UPDATE(bits, T, fetch_xor) PRIMER_UPDATE(bits, T, fetch_nand)
PRIMER_HOST_ATOMICS(8, uint8_t)
PRIMER_HOST_ATOMICS(16, uint16_t)
PRIMER_HOST_ATOMICS(32, uint32_t)
PRIMER_HOST_ATOMICS(64, uint64_t)
void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}
// clang-format on

void* primerWatchedMove(void* to, const void* from, size_t bytes) {
    watch(from, bytes, pieceOfCopy(from, bytes), Kind::Read, PRIMER_WHERE);
    watch(to, bytes, pieceOfCopy(to, bytes), Kind::Write, PRIMER_WHERE);
    return std::memmove(to, from, bytes);
}

void* primerWatchedFill(void* to, int value, size_t bytes) {
    watch(to, bytes, pieceOfCopy(to, bytes), Kind::Write, PRIMER_WHERE);
    return std::memset(to, value, bytes);
}

// Aliases, not calls, so that the return address is still the program's.
void* primerWatchedCopy(void*, const void*, size_t) __attribute__((alias("primerWatchedMove")));
void* __tsan_memcpy(void*, const void*, size_t) __attribute__((alias("primerWatchedMove")));
void* __tsan_memmove(void*, const void*, size_t) __attribute__((alias("primerWatchedMove")));
void* __tsan_memset(void*, int, size_t) __attribute__((alias("primerWatchedFill")));

void __sanitizer_cov_trace_pc() {
    if (inKernel() && Unwatched::depth == 0) notify(&Observer::enteredBasicBlock, PRIMER_WHERE);
}

// What -fsanitize=bounds passes: a source position, then descriptions of the two types.
struct BoundsDetails {
    const char* file;
    uint32_t line;
    uint32_t column;
    const char* arrayType;  // four bytes of flags, then its name
    const char* indexType;
};

void __ubsan_handle_out_of_bounds(const BoundsDetails* details, uintptr_t index) {
    if (!inKernel() || Unwatched::depth > 0) return;
    const long long value =
        index > UINT32_MAX ? static_cast<long long>(index) : static_cast<int>(index);
    notify(&Observer::indexedOutside, details->arrayType + 4, value, __builtin_return_address(0));
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)

}  // namespace primer::emulator
