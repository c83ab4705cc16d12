// Loads and stores of global memory that say how to cache it. Each moves its value in one access.
#pragma once

#include "qualifiers.h"

namespace primer {
namespace emulator {

// A value's bytes, in the registers that an instruction names.
template <typename T>
struct Words {
    static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0,
                  "only numbers, and vectors of 2 or 4 numbers, take a cache hint");
    using Value = T;
    unsigned long long low, high;
};

}  // namespace emulator
}  // namespace primer

// clang-format off
#define PRIMER_LOAD(name, hint)                                                                    \
    template <typename T>                                                                          \
    PRIMER_DEVICE T name(const T* address) {                                                       \
        primer::emulator::Words<T> words;                                                          \
        if (sizeof(T) == 1) asm volatile("ld.global." hint ".u8 %0, [%1];" : "=l"(words.low) : "l"(address) : "memory");  \
        if (sizeof(T) == 2) asm volatile("ld.global." hint ".u16 %0, [%1];" : "=l"(words.low) : "l"(address) : "memory"); \
        if (sizeof(T) == 4) asm volatile("ld.global." hint ".u32 %0, [%1];" : "=l"(words.low) : "l"(address) : "memory"); \
        if (sizeof(T) == 8) asm volatile("ld.global." hint ".u64 %0, [%1];" : "=l"(words.low) : "l"(address) : "memory"); \
        if (sizeof(T) == 16) asm volatile("ld.global." hint ".v2.u64 {%0, %1}, [%2];" : "=l"(words.low), "=l"(words.high) : "l"(address) : "memory"); \
        T value;                                                                                   \
        __builtin_memcpy((void*)&value, &words, sizeof(T));                                        \
        return value;                                                                              \
    }
#define PRIMER_STORE(name, hint)                                                                   \
    template <typename T>                                                                          \
    PRIMER_DEVICE void name(T* address, typename primer::emulator::Words<T>::Value value) {        \
        primer::emulator::Words<T> words{};                                                        \
        __builtin_memcpy(&words, (const void*)&value, sizeof(T));                                  \
        if (sizeof(T) == 1) asm volatile("st.global." hint ".u8 [%0], %1;" :: "l"(address), "l"(words.low) : "memory");  \
        if (sizeof(T) == 2) asm volatile("st.global." hint ".u16 [%0], %1;" :: "l"(address), "l"(words.low) : "memory"); \
        if (sizeof(T) == 4) asm volatile("st.global." hint ".u32 [%0], %1;" :: "l"(address), "l"(words.low) : "memory"); \
        if (sizeof(T) == 8) asm volatile("st.global." hint ".u64 [%0], %1;" :: "l"(address), "l"(words.low) : "memory"); \
        if (sizeof(T) == 16) asm volatile("st.global." hint ".v2.u64 [%0], {%1, %2};" :: "l"(address), "l"(words.low), "l"(words.high) : "memory"); \
    }
PRIMER_LOAD(__ldg, "nc") PRIMER_LOAD(__ldca, "ca") PRIMER_LOAD(__ldcg, "cg")
PRIMER_LOAD(__ldcs, "cs") PRIMER_LOAD(__ldlu, "lu") PRIMER_LOAD(__ldcv, "cv")
PRIMER_STORE(__stwb, "wb") PRIMER_STORE(__stcg, "cg") PRIMER_STORE(__stcs, "cs") PRIMER_STORE(__stwt, "wt")
    // clang-format on
