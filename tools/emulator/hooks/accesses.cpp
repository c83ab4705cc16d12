// The functions that instrumented host code calls before each load and store, and in place of
// each operation of a std::atomic.
#include "api/call.hpp"
#include "hooks/watch.hpp"

namespace primer::emulator {
namespace {

using Kind = Access::Kind;

template <typename T>
T* watchSignal(T* address, size_t bytes, Kind kind, Site site) {
    watch(address, bytes, kind, site, Access::Manner::Volatile);
    if (kind != Kind::Read) noteHostSignal();
    return address;
}

}  // namespace

void observe(Access access) {
    if (!isObserved() || Unwatched::depth > 0 || access.bytes == 0) return;
    access.address = contentsAt(access.address);
    notify(&Observer::hostAccessed, access, memory().find(access.address), runningCallback);
}

// A callback that signals tells the host that its stream has got this far.
void noteHostSignal() {
    if (runningCallback == nullptr || Unwatched::depth > 0) return;
    const MachineLock lock;
    machine().order.hostWaits(runningCallback->clock);
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
extern "C" {

// clang-format off
#define PRIMER_HOOKS(n, name, kind)                                                        \
    void __tsan_##name##n(void* at) { watch(at, n, kind, PRIMER_SITE); }                   \
    void __tsan_unaligned_##name##n(void* at) { watch(at, n, kind, PRIMER_SITE); }         \
    void __tsan_volatile_##name##n(void* at) { watchSignal(at, n, kind, PRIMER_SITE); }  \
    void __tsan_unaligned_volatile_##name##n(void* at) { watchSignal(at, n, kind, PRIMER_SITE); }
#define PRIMER_HOOKS_FOR_SIZE(n) PRIMER_HOOKS(n, read, Kind::Read) PRIMER_HOOKS(n, write, Kind::Write)
PRIMER_HOOKS_FOR_SIZE(1)
PRIMER_HOOKS_FOR_SIZE(2)
PRIMER_HOOKS_FOR_SIZE(4)
PRIMER_HOOKS_FOR_SIZE(8)
PRIMER_HOOKS_FOR_SIZE(16)

void __tsan_read_range(void* at, size_t bytes) { watch(at, bytes, Kind::Read, PRIMER_SITE, Access::Manner::Bulk); }
void __tsan_write_range(void* at, size_t bytes) { watch(at, bytes, Kind::Write, PRIMER_SITE, Access::Manner::Bulk); }
void __tsan_vptr_update(void* at, void* /*table*/) { watch(at, sizeof(void*), Kind::Write, PRIMER_SITE); }
void __tsan_vptr_read(void* at) { watch(at, sizeof(void*), Kind::Read, PRIMER_SITE); }
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}

#define PRIMER_AT(kind) watchSignal(at, sizeof(*at), Kind::kind, PRIMER_SITE)
#define PRIMER_UPDATE(bits, T, name) \
    T __tsan_atomic##bits##_##name(T* at, T value, int) { return __atomic_##name(PRIMER_AT(Atomic), value, __ATOMIC_SEQ_CST); }
#define PRIMER_EXCHANGE(bits, T, strength)                                                         \
    int __tsan_atomic##bits##_compare_exchange_##strength(T* at, T* expected, T value, int, int) { \
        return __atomic_compare_exchange_n(PRIMER_AT(Atomic), expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    }
#define PRIMER_HOST_ATOMICS(bits, T)                                                                                                        \
    T __tsan_atomic##bits##_load(const T* at, int) { return __atomic_load_n(PRIMER_AT(Read), __ATOMIC_SEQ_CST); }                           \
    void __tsan_atomic##bits##_store(T* at, T value, int) { __atomic_store_n(PRIMER_AT(Write), value, __ATOMIC_SEQ_CST); }                  \
    T __tsan_atomic##bits##_exchange(T* at, T value, int) { return __atomic_exchange_n(PRIMER_AT(Atomic), value, __ATOMIC_SEQ_CST); }       \
    T __tsan_atomic##bits##_compare_exchange_val(T* at, T old, T value, int, int) { return __sync_val_compare_and_swap(PRIMER_AT(Atomic), old, value); } \
    PRIMER_EXCHANGE(bits, T, strong) PRIMER_EXCHANGE(bits, T, weak)                                       \
    PRIMER_UPDATE(bits, T, fetch_add) PRIMER_UPDATE(bits, T, fetch_sub) PRIMER_UPDATE(bits, T, fetch_and) \
    PRIMER_UPDATE(bits, T, fetch_or) PRIMER_UPDATE(bits, T, fetch_xor) PRIMER_UPDATE(bits, T, fetch_nand)
PRIMER_HOST_ATOMICS(8, uint8_t)
PRIMER_HOST_ATOMICS(16, uint16_t)
PRIMER_HOST_ATOMICS(32, uint32_t)
PRIMER_HOST_ATOMICS(64, uint64_t)
void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}
// clang-format on

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)

}  // namespace primer::emulator
