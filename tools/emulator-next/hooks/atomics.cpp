// What runs before a kernel's atomic operations, and in place of an instrumented program's
// std::atomic.
#include "hooks/watch.hpp"

namespace primer::emulator {
namespace {

template <typename Word>
bool exchangeWord(void* address, void* expected, const void* desired) {
    return __atomic_compare_exchange_n(static_cast<Word*>(address), static_cast<Word*>(expected),
                                       *static_cast<const Word*>(desired), false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

template <typename T>
T* watchedOnHost(T* address, Access::Kind kind, Site site, const void* frame) {
    if (inKernel()) return address;
    observe({reinterpret_cast<const char*>(address), sizeof(T), sizeof(T), kind,
             Access::Manner::Volatile, Atomic::Exchange, site, frame});
    if (kind != Access::Kind::Read) noteHostSignal();
    return address;
}

}  // namespace

Target beforeAtomic(const void* address, size_t bytes, Atomic kind, Scope scope) {
    if (!inKernel()) return Target::Contended;
    if (kind != Atomic::Extreme) notePoll(address, bytes);
    if (isObserved()) {
        observe({static_cast<const char*>(address), bytes, bytes, Access::Kind::Atomic,
                 Access::Manner::Plain, kind, PRIMER_WHERE, scope});
    }
    if (isInSharedMemory(address)) return Target::Shared;
    return hasCompany() ? Target::Contended : Target::Global;
}

bool compareAndSwap(void* address, void* expected, const void* desired, size_t bytes) {
    if (bytes == 2) return exchangeWord<uint16_t>(address, expected, desired);
    if (bytes == 4) return exchangeWord<uint32_t>(address, expected, desired);
    return exchangeWord<uint64_t>(address, expected, desired);
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
extern "C" {

// clang-format off
#define PRIMER_AT(kind) watchedOnHost(at, Access::Kind::kind, PRIMER_WHERE)
#define PRIMER_UPDATE(bits, T, name) \
    T __tsan_atomic##bits##_##name(T* at, T value, int) { return __atomic_##name(PRIMER_AT(Atomic), value, __ATOMIC_SEQ_CST); }
#define PRIMER_EXCHANGE(bits, T, strength)                                                         \
    int __tsan_atomic##bits##_compare_exchange_##strength(T* at, T* expected, T value, int, int) { \
        return exchangeWord<T>(PRIMER_AT(Atomic), expected, &value);                               \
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
