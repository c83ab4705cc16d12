// What runs in place of an instrumented program's std::atomic.
#include "hooks/watch.hpp"

namespace primer::emulator {
namespace {

template <typename T>
T* watchedOnHost(T* address, Access::Kind kind, Site site) {
    watch(address, sizeof(T), kind, site, Access::Manner::Volatile);
    if (kind != Access::Kind::Read) noteHostSignal();
    return address;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
extern "C" {

// clang-format off
#define PRIMER_AT(kind) watchedOnHost(at, Access::Kind::kind, PRIMER_SITE)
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
