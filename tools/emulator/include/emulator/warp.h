// What the lanes of a warp do together: shuffles, votes, matches and reductions.
#pragma once

#include "api_types.h"

// clang-format off
PRIMER_DEVICE void __syncwarp(unsigned mask = ~0U) { __nvvm_bar_warp_sync(mask); }
PRIMER_DEVICE unsigned __activemask() {
    unsigned mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

PRIMER_DEVICE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
PRIMER_DEVICE int __any_sync(unsigned mask, int vote) { return __nvvm_vote_any_sync(mask, vote); }
PRIMER_DEVICE int __all_sync(unsigned mask, int vote) { return __nvvm_vote_all_sync(mask, vote); }
PRIMER_DEVICE int __uni_sync(unsigned mask, int vote) { return __nvvm_vote_uni_sync(mask, vote); }

// The instruction's last operand holds the bits of a lane's number that name its segment, and the
// segment's last lane, or its first for a shuffle up. A 64-bit value moves in two halves.
#define PRIMER_SHUFFLE_32(name, mode, Operand, limit, T, Word, suffix)                            \
    PRIMER_DEVICE T name(unsigned mask, T value, Operand operand, int width = 32) {               \
        return T(__nvvm_shfl_sync_##mode##_##suffix(mask, Word(value), int(operand), (32 - width) << 8 | limit)); \
    }
#define PRIMER_SHUFFLE_64(name, Operand, T)                                                       \
    PRIMER_DEVICE T name(unsigned mask, T value, Operand operand, int width = 32) {               \
        const auto bits = __builtin_bit_cast(unsigned long long, value);                          \
        const unsigned long long low = name(mask, unsigned(bits), operand, width);                \
        const unsigned long long high = name(mask, unsigned(bits >> 32), operand, width);         \
        return __builtin_bit_cast(T, high << 32 | low);                                           \
    }
#define PRIMER_SHUFFLE(name, mode, Operand, limit)                                                \
    PRIMER_SHUFFLE_32(name, mode, Operand, limit, int, int, i32)                                  \
    PRIMER_SHUFFLE_32(name, mode, Operand, limit, unsigned, int, i32)                             \
    PRIMER_SHUFFLE_32(name, mode, Operand, limit, float, float, f32)                              \
    PRIMER_SHUFFLE_64(name, Operand, long) PRIMER_SHUFFLE_64(name, Operand, unsigned long)        \
    PRIMER_SHUFFLE_64(name, Operand, long long) PRIMER_SHUFFLE_64(name, Operand, unsigned long long) \
    PRIMER_SHUFFLE_64(name, Operand, double)
PRIMER_SHUFFLE(__shfl_sync, idx, int, 31)
PRIMER_SHUFFLE(__shfl_up_sync, up, unsigned, 0)
PRIMER_SHUFFLE(__shfl_down_sync, down, unsigned, 31)
PRIMER_SHUFFLE(__shfl_xor_sync, bfly, int, 31)

#define PRIMER_MATCH(T, Word, suffix)                                                             \
    PRIMER_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                             \
        return __nvvm_match_any_sync_##suffix(mask, __builtin_bit_cast(Word, value));             \
    }                                                                                             \
    PRIMER_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* allEqual) {              \
        return __nvvm_match_all_sync_##suffix##p(mask, __builtin_bit_cast(Word, value), allEqual); \
    }
PRIMER_MATCH(int, unsigned, i32) PRIMER_MATCH(unsigned, unsigned, i32) PRIMER_MATCH(float, unsigned, i32)
PRIMER_MATCH(long, long, i64) PRIMER_MATCH(unsigned long, long, i64) PRIMER_MATCH(double, long, i64)
PRIMER_MATCH(long long, long, i64) PRIMER_MATCH(unsigned long long, long, i64)

#define PRIMER_REDUCE(operation, T, type)                                                         \
    PRIMER_DEVICE T __reduce_##operation##_sync(unsigned mask, T value) {                         \
        asm volatile("redux.sync." #operation "." #type " %0, %0, %1;" : "+r"(value) : "r"(mask)); \
        return value;                                                                             \
    }
PRIMER_REDUCE(add, int, s32) PRIMER_REDUCE(add, unsigned, u32)
PRIMER_REDUCE(min, int, s32) PRIMER_REDUCE(min, unsigned, u32)
PRIMER_REDUCE(max, int, s32) PRIMER_REDUCE(max, unsigned, u32)
PRIMER_DEVICE unsigned __reduce_and_sync(unsigned mask, unsigned value) { return __nvvm_redux_sync_and(value, mask); }
PRIMER_DEVICE unsigned __reduce_or_sync(unsigned mask, unsigned value) { return __nvvm_redux_sync_or(value, mask); }
PRIMER_DEVICE unsigned __reduce_xor_sync(unsigned mask, unsigned value) { return __nvvm_redux_sync_xor(value, mask); }
// clang-format on

// The shuffles and votes of older textbooks. They have no mask, and take the lanes that are active.
#define PRIMER_NEEDS_MASK(name) PRIMER_WARN_ON_USE("today's GPUs need a mask; use " #name "_sync")
#define PRIMER_OLD_SHUFFLE(name)                                                        \
    template <typename T>                                                               \
    PRIMER_NEEDS_MASK(name)                                                             \
    PRIMER_DEVICE auto name(T value, int operand, int width = 32) -> decltype(+value) { \
        return name##_sync(__activemask(), value, operand, width);                      \
    }
#define PRIMER_OLD_VOTE(Result, name)                             \
    PRIMER_NEEDS_MASK(name) PRIMER_DEVICE Result name(int vote) { \
        return name##_sync(__activemask(), vote);                 \
    }
PRIMER_OLD_SHUFFLE(__shfl)
PRIMER_OLD_SHUFFLE(__shfl_up)
PRIMER_OLD_SHUFFLE(__shfl_down)
PRIMER_OLD_SHUFFLE(__shfl_xor)
PRIMER_OLD_VOTE(unsigned, __ballot)
PRIMER_OLD_VOTE(int, __any)
PRIMER_OLD_VOTE(int, __all)
