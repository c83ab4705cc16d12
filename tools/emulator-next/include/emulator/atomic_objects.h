// cuda::atomic and cuda::atomic_ref.
#pragma once

#include <atomic>

#include "atomics.h"

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
namespace cuda {

// clang-format off
#define PRIMER_MEMORY_ORDERS                                                                  \
    using ::std::memory_order; using ::std::memory_order_relaxed; using ::std::memory_order_consume; \
    using ::std::memory_order_acquire; using ::std::memory_order_release;                     \
    using ::std::memory_order_acq_rel; using ::std::memory_order_seq_cst;
namespace std { PRIMER_MEMORY_ORDERS }
PRIMER_MEMORY_ORDERS
#undef PRIMER_MEMORY_ORDERS
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };
// clang-format on

namespace detail {

using primer::emulator::Atomic;
using primer::emulator::Scope;

constexpr Scope scopeOf(thread_scope scope) {
    return scope >= thread_scope_block ? Scope::Block : Scope::Device;
}

// All that is acquired here is what was released, so only that side needs a fence.
PRIMER_INLINE void fenceFor(memory_order order, thread_scope scope) {
    if (order >= memory_order_release) primer::emulator::fence(scopeOf(scope));
}

// `Storage` is T for an object that holds its value, and T& for one that refers to it.
template <typename T, thread_scope scope, typename Storage>
class AtomicValue {
    static_assert(sizeof(T) <= 8, "the emulator supports atomics of up to 8 bytes");
    using Difference = typename ::std::conditional<::std::is_pointer<T>::value, ptrdiff_t, T>::type;

public:
    using value_type = T;

    AtomicValue() = default;
    constexpr explicit AtomicValue(Storage value) : value_(value) {}

    PRIMER_INLINE T load(memory_order = memory_order_seq_cst) const {
        primer::emulator::beforeAtomicLoad(&value_, sizeof(T), scopeOf(scope));
        T value;
        __atomic_load(&value_, &value, __ATOMIC_SEQ_CST);
        return value;
    }
    PRIMER_INLINE operator T() const { return load(); }

    PRIMER_INLINE T exchange(T value, memory_order order = memory_order_seq_cst) const {
        return update(Atomic::Exchange, order, [=](T) { return value; });
    }
    PRIMER_INLINE void store(T value, memory_order order = memory_order_seq_cst) const {
        exchange(value, order);
    }

    PRIMER_INLINE bool compare_exchange_strong(T& expected, T desired,
                                               memory_order order = memory_order_seq_cst,
                                               memory_order = memory_order_seq_cst) const {
        const T wanted = expected;
        expected = update(Atomic::Conditional, order,
                          [=](T old) { return old == wanted ? desired : old; });
        return expected == wanted;
    }
    PRIMER_INLINE bool compare_exchange_weak(T& expected, T desired,
                                             memory_order order = memory_order_seq_cst,
                                             memory_order = memory_order_seq_cst) const {
        return compare_exchange_strong(expected, desired, order);
    }

#define PRIMER_FETCH(name, Operand, kind, result)                                                  \
    PRIMER_INLINE T fetch_##name(Operand value, memory_order order = memory_order_seq_cst) const { \
        return update(Atomic::kind, order, [=](T old) { return T(result); });                      \
    }
#define PRIMER_OPERATION(name, Operand, kind, sign)   \
    PRIMER_FETCH(name, Operand, kind, old sign value) \
    PRIMER_INLINE T operator sign##=(Operand value) const { return fetch_##name(value) sign value; }
    PRIMER_OPERATION(add, Difference, Accumulate, +)
    PRIMER_OPERATION(sub, Difference, Accumulate, -)
    PRIMER_OPERATION(xor, T, Accumulate, ^)
    PRIMER_OPERATION(and, T, Conditional, &)
    PRIMER_OPERATION(or, T, Conditional, |)
    PRIMER_FETCH(min, T, Extreme, value < old ? value : old)
    PRIMER_FETCH(max, T, Extreme, old < value ? value : old)
#undef PRIMER_OPERATION
#undef PRIMER_FETCH
    PRIMER_INLINE T operator++() const { return *this += 1; }
    PRIMER_INLINE T operator--() const { return *this -= 1; }
    PRIMER_INLINE T operator++(int) const { return fetch_add(1); }
    PRIMER_INLINE T operator--(int) const { return fetch_sub(1); }

    PRIMER_INLINE void wait(T old, memory_order = memory_order_seq_cst) const {
        while (load() == old) continue;
    }
    void notify_one() const {}
    void notify_all() const {}

private:
    template <typename Change>
    PRIMER_INLINE T update(Atomic kind, memory_order order, Change change) const {
        T* address = const_cast<T*>(&value_);
        fenceFor(order, scope);
        primer::emulator::beforeAtomic(address, sizeof(T), kind, scopeOf(scope));
        T old;
        __atomic_load(address, &old, __ATOMIC_SEQ_CST);
        T updated = change(old);
        while (!__atomic_compare_exchange(address, &old, &updated, false, __ATOMIC_SEQ_CST,
                                          __ATOMIC_SEQ_CST))
            updated = change(old);
        return old;
    }

    Storage value_;
};

}  // namespace detail

template <typename T, thread_scope scope = thread_scope_system>
struct atomic : detail::AtomicValue<T, scope, T> {
    atomic() = default;
    constexpr atomic(T value) : detail::AtomicValue<T, scope, T>(value) {}
    atomic(const atomic&) = delete;
    PRIMER_INLINE T operator=(T value) { return this->store(value), value; }  // NOLINT
};

template <typename T, thread_scope scope = thread_scope_system>
struct atomic_ref : detail::AtomicValue<T, scope, T&> {
    PRIMER_INLINE explicit atomic_ref(T& value) : detail::AtomicValue<T, scope, T&>(value) {}
    PRIMER_INLINE T operator=(T value) const { return this->store(value), value; }  // NOLINT
};

PRIMER_INLINE void atomic_thread_fence(memory_order order,
                                       thread_scope scope = thread_scope_system) {
    detail::fenceFor(order, scope);
}

}  // namespace cuda
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
