// Atomic operations.
#pragma once

#include <type_traits>

#include "kernel.h"

namespace primer {
namespace emulator {

// Accumulate: add, subtract, count. Conditional: leaves the value alone unless it needs changing.
enum class Atomic { Accumulate, Conditional, Extreme, Exchange };

// Contended memory is global memory while blocks run on several cores. Elsewhere only one GPU
// thread runs at a time, so plain arithmetic is atomic.
enum class Target { Shared, Global, Contended };

// Tells the checker, and lets other threads run if this one seems to be waiting for them.
Target beforeAtomic(const void* address, size_t bytes, Atomic kind, Scope scope);
void beforeAtomicLoad(const void* address, size_t bytes, Scope scope);

// On failure, `expected` receives the value that was found.
bool compareAndSwap(void* address, void* expected, const void* desired, size_t bytes);

template <typename T, typename Update>
PRIMER_UNWATCHED T applyAtomic(T* address, T operand, Target target, Update update) {
    T old = *address;
    T updated = update(old, operand, target);
    if (target != Target::Contended) {
        *address = updated;
        return old;
    }
    while (!compareAndSwap(address, &old, &updated, sizeof(T)))
        updated = update(old, operand, target);
    return old;
}

template <typename T, typename Update>
PRIMER_INLINE T atomicUpdate(T* address, T operand, Atomic kind, Update update,
                             Scope scope = Scope::Device) {
    return applyAtomic(address, operand, beforeAtomic(address, sizeof(T), kind, scope), update);
}

template <typename T>
T atomicSum(T a, T b, Target) {
    return a + b;
}
inline int atomicSum(int a, int b, Target) {
    return int(unsigned(a) + unsigned(b));
}

// In global memory, a GPU's atomicAdd treats subnormal floats as zero.
inline float flushedToZero(float x) {
    return __builtin_fabsf(x) < __FLT_MIN__ ? x * 0 : x;
}
inline float atomicSum(float a, float b, Target target) {
    return target == Target::Shared ? a + b : flushedToZero(flushedToZero(a) + flushedToZero(b));
}

// T, if it is one of the types that CUDA offers the operation for.
template <typename T, typename... Allowed>
struct OneOf {};
template <typename T, typename... Rest>
struct OneOf<T, T, Rest...> {
    using Type = T;
};
template <typename T, typename First, typename... Rest>
struct OneOf<T, First, Rest...> : OneOf<T, Rest...> {};

}  // namespace emulator
}  // namespace primer

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
// They are templates so that a program may define its own overloads, as textbooks do for double.
#define PRIMER_ATOMIC_IN_SCOPE(name, scope, kind, result, ...)                                   \
    template <typename T>                                                                        \
    PRIMER_INLINE T name(T* address, typename primer::emulator::OneOf<T, __VA_ARGS__>::Type v) { \
        return primer::emulator::atomicUpdate(                                                   \
            address, v, primer::emulator::Atomic::kind,                                          \
            [](T old, T value, primer::emulator::Target target) -> T {                           \
                (void)old, (void)target;                                                         \
                return result;                                                                   \
            },                                                                                   \
            primer::emulator::Scope::scope);                                                     \
    }
#define PRIMER_ATOMIC(name, ...)                             \
    PRIMER_ATOMIC_IN_SCOPE(name, Device, __VA_ARGS__)        \
    PRIMER_ATOMIC_IN_SCOPE(name##_block, Block, __VA_ARGS__) \
    PRIMER_ATOMIC_IN_SCOPE(name##_system, Device, __VA_ARGS__)
#define PRIMER_WORDS int, unsigned, unsigned long long

PRIMER_ATOMIC(atomicAdd, Accumulate, primer::emulator::atomicSum(old, value, target), PRIMER_WORDS,
              float, double)
PRIMER_ATOMIC(atomicSub, Accumulate, T(unsigned(old) - unsigned(value)), int, unsigned)
PRIMER_ATOMIC(atomicInc, Accumulate, old >= value ? 0 : old + 1, unsigned)
PRIMER_ATOMIC(atomicDec, Accumulate, old == 0 || old > value ? value : old - 1, unsigned)
PRIMER_ATOMIC(atomicXor, Accumulate, old ^ value, PRIMER_WORDS, long long)
PRIMER_ATOMIC(atomicAnd, Conditional, (old & value), PRIMER_WORDS, long long)
PRIMER_ATOMIC(atomicOr, Conditional, old | value, PRIMER_WORDS, long long)
PRIMER_ATOMIC(atomicMin, Extreme, value < old ? value : old, PRIMER_WORDS, long long)
PRIMER_ATOMIC(atomicMax, Extreme, value > old ? value : old, PRIMER_WORDS, long long)
PRIMER_ATOMIC(atomicExch, Exchange, value, PRIMER_WORDS, float)

#define PRIMER_COMPARE_AND_SWAP(name, scope)                                              \
    template <typename T>                                                                 \
    PRIMER_INLINE T name(                                                                 \
        T* address,                                                                       \
        typename primer::emulator::OneOf<T, PRIMER_WORDS, unsigned short>::Type expected, \
        typename std::common_type<T>::type desired) {                                     \
        return primer::emulator::atomicUpdate(                                            \
            address, desired, primer::emulator::Atomic::Conditional,                      \
            [=](T old, T value, primer::emulator::Target) {                               \
                return old == expected ? value : old;                                     \
            },                                                                            \
            primer::emulator::Scope::scope);                                              \
    }
PRIMER_COMPARE_AND_SWAP(atomicCAS, Device)
PRIMER_COMPARE_AND_SWAP(atomicCAS_block, Block)
PRIMER_COMPARE_AND_SWAP(atomicCAS_system, Device)

#undef PRIMER_COMPARE_AND_SWAP
#undef PRIMER_WORDS
#undef PRIMER_ATOMIC
#undef PRIMER_ATOMIC_IN_SCOPE
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
