// Shuffles and votes, all built on one step: the lanes of a mask meet and show each other a value.
#pragma once

#include "kernel.h"

namespace primer {
namespace emulator {

struct Exchange {
    unsigned long long values[32];  // 0 for a lane that took no part
    unsigned lanes;                 // those that did
    int self;
};

// Waits for every lane of `mask` that has not exited.
void exchange(unsigned mask, unsigned long long value, Exchange& result);
unsigned activeLanes();

template <typename T>
union Bits {
    static_assert(sizeof(T) <= 8, "a warp exchanges numbers of up to 8 bytes");
    unsigned long long word;
    T value;
};

template <typename T>
PRIMER_INLINE Exchange exchangeValue(unsigned mask, T value) {
    Bits<T> bits{0};
    bits.value = value;
    Exchange result;
    exchange(mask, bits.word, result);
    return result;
}

template <typename T>
PRIMER_UNWATCHED T valueOf(const Exchange& all, int lane) {
    return Bits<T>{all.values[lane]}.value;
}

enum class Shuffle { Index, Up, Down, Xor };

// A warp is cut into groups of `width` lanes. A lane whose source is outside keeps its own value.
inline int sourceLane(Shuffle kind, int lane, int operand, int width) {
    const int first = lane & ~(width - 1);
    operand &= 31;
    if (kind == Shuffle::Index) return first | (operand & (width - 1));
    if (kind == Shuffle::Up) return lane - operand >= first ? lane - operand : lane;
    const int source = kind == Shuffle::Down ? lane + operand : lane ^ operand;
    return source < first + width ? source : lane;
}

template <typename T>
PRIMER_INLINE T shuffle(Shuffle kind, unsigned mask, T value, int operand, int width) {
    const Exchange all = exchangeValue(mask, value);
    return valueOf<T>(all, sourceLane(kind, all.self, operand, width));
}

PRIMER_UNWATCHED inline unsigned lanesWith(const Exchange& all, unsigned long long value) {
    unsigned lanes = 0;
    for (int lane = 0; lane < 32; ++lane) lanes |= all.values[lane] == value ? 1U << lane : 0;
    return lanes & all.lanes;
}

template <typename T, typename Combine>
PRIMER_INLINE T reduce(unsigned mask, T value, Combine combine) {
    const Exchange all = exchangeValue(mask, value);
    for (int lane = 0; lane < 32; ++lane) {
        if (lane != all.self && (all.lanes >> lane & 1))
            value = combine(value, valueOf<T>(all, lane));
    }
    return value;
}

}  // namespace emulator
}  // namespace primer

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming) The unary plus widens bool, char and short to int, as CUDA's
// overloads do.
#define PRIMER_SHUFFLE(name, kind)                                                               \
    template <typename T>                                                                        \
    PRIMER_INLINE auto name(unsigned mask, T value, int operand, int width = 32)                 \
        -> decltype(+value) {                                                                    \
        return primer::emulator::shuffle(primer::emulator::Shuffle::kind, mask, +value, operand, \
                                         width);                                                 \
    }
PRIMER_SHUFFLE(__shfl_sync, Index)
PRIMER_SHUFFLE(__shfl_up_sync, Up)
PRIMER_SHUFFLE(__shfl_down_sync, Down)
PRIMER_SHUFFLE(__shfl_xor_sync, Xor)
#undef PRIMER_SHUFFLE

#define PRIMER_REDUCE(name, result)                                                    \
    template <typename T>                                                              \
    PRIMER_INLINE T name(unsigned mask, T value) {                                     \
        return primer::emulator::reduce(mask, value, [](T a, T b) { return result; }); \
    }
PRIMER_REDUCE(__reduce_add_sync, a + b)
PRIMER_REDUCE(__reduce_min_sync, a < b ? a : b)
PRIMER_REDUCE(__reduce_max_sync, a < b ? b : a)
PRIMER_REDUCE(__reduce_and_sync, (a & b))
PRIMER_REDUCE(__reduce_or_sync, a | b)
PRIMER_REDUCE(__reduce_xor_sync, a ^ b)
#undef PRIMER_REDUCE

PRIMER_INLINE void __syncwarp(unsigned mask = ~0U) {
    primer::emulator::exchangeValue(mask, 0);
}
PRIMER_INLINE unsigned __activemask() {
    return primer::emulator::activeLanes();
}
PRIMER_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
    return primer::emulator::lanesWith(primer::emulator::exchangeValue(mask, vote != 0), 1);
}
PRIMER_INLINE int __any_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}
PRIMER_INLINE int __all_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, !vote) == 0;
}
template <typename T>
PRIMER_INLINE unsigned __match_any_sync(unsigned mask, T value) {
    const primer::emulator::Exchange all = primer::emulator::exchangeValue(mask, value);
    return primer::emulator::lanesWith(all, all.values[all.self]);
}
template <typename T>
PRIMER_INLINE unsigned __match_all_sync(unsigned mask, T value, int* allEqual) {
    const primer::emulator::Exchange all = primer::emulator::exchangeValue(mask, value);
    *allEqual = primer::emulator::lanesWith(all, all.values[all.self]) == all.lanes;
    return *allEqual ? mask : 0;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
