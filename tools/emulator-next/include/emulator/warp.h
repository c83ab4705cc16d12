// Shuffles and votes, all built on one step: the lanes of a mask meet and show each other a value.
#pragma once

#include "kernel.h"

namespace primer {
namespace emulator {

using Word = unsigned long long;

// Waits for every lane of `mask` that has not exited.
Handoff offerToLanes(unsigned mask, Word value);

// Waits for the lanes that came the same way: through the same calls, to the same instruction.
Handoff convergeLanes(const void* frame);

// These describe the running thread's last meeting.
enum class Shuffle { Index, Up, Down, Xor };
Word shuffledValue(Shuffle kind, int operand, int width);
Word valueOfLane(int lane);
unsigned lanesThatMet();
unsigned lanesThatOffered(Word value);

template <typename T>
union Bits {
    static_assert(sizeof(T) <= 8, "a warp exchanges numbers of up to 8 bytes");
    Word word;
    T value;
};

template <typename T>
PRIMER_INLINE Word wordOf(T value) {
    Bits<T> bits{0};
    bits.value = value;
    return bits.word;
}

template <typename T>
PRIMER_INLINE T shuffle(Shuffle kind, unsigned mask, T value, int operand, int width) {
    land(offerToLanes(mask, wordOf(value)));
    return Bits<T>{shuffledValue(kind, operand, width)}.value;
}

template <typename T, typename Combine>
PRIMER_INLINE T reduce(unsigned mask, T value, Combine combine) {
    land(offerToLanes(mask, wordOf(value)));
    unsigned lanes = lanesThatMet();
    T result = Bits<T>{valueOfLane(__builtin_ctz(lanes))}.value;
    while ((lanes &= lanes - 1) != 0)
        result = combine(result, Bits<T>{valueOfLane(__builtin_ctz(lanes))}.value);
    return result;
}

}  // namespace emulator
}  // namespace primer

// The unary plus widens bool, char and short to int, as CUDA's overloads do.
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
#define PRIMER_SHUFFLE(name, kind, Operand)                                             \
    template <typename T>                                                               \
    PRIMER_INLINE auto name(unsigned mask, T value, Operand operand, int width = 32)    \
        -> decltype(+value) {                                                           \
        return primer::emulator::shuffle(primer::emulator::Shuffle::kind, mask, +value, \
                                         int(operand), width);                          \
    }
PRIMER_SHUFFLE(__shfl_sync, Index, int)
PRIMER_SHUFFLE(__shfl_up_sync, Up, unsigned)
PRIMER_SHUFFLE(__shfl_down_sync, Down, unsigned)
PRIMER_SHUFFLE(__shfl_xor_sync, Xor, int)
#undef PRIMER_SHUFFLE

#define PRIMER_REDUCE(name, result)                                                     \
    template <typename Value>                                                           \
    PRIMER_INLINE auto name(unsigned mask, Value value) -> decltype(+value) {           \
        using T = decltype(+value);                                                     \
        return primer::emulator::reduce(mask, +value, [](T a, T b) { return result; }); \
    }
PRIMER_REDUCE(__reduce_add_sync, T(unsigned(a) + unsigned(b)))
PRIMER_REDUCE(__reduce_min_sync, a < b ? a : b)
PRIMER_REDUCE(__reduce_max_sync, a < b ? b : a)
PRIMER_REDUCE(__reduce_and_sync, (a & b))
PRIMER_REDUCE(__reduce_or_sync, a | b)
PRIMER_REDUCE(__reduce_xor_sync, a ^ b)
#undef PRIMER_REDUCE

PRIMER_INLINE void __syncwarp(unsigned mask = ~0U) {
    primer::emulator::land(primer::emulator::offerToLanes(mask, 0));
}
PRIMER_INLINE unsigned __activemask() {
    primer::emulator::land(primer::emulator::convergeLanes(__builtin_frame_address(0)));
    return primer::emulator::lanesThatMet();
}
PRIMER_INLINE unsigned __ballot_sync(unsigned mask, int vote) {
    primer::emulator::land(primer::emulator::offerToLanes(mask, vote != 0));
    return primer::emulator::lanesThatOffered(1);
}
PRIMER_INLINE int __any_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, vote) != 0;
}
PRIMER_INLINE int __all_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, !vote) == 0;
}
template <typename T>
PRIMER_INLINE unsigned __match_any_sync(unsigned mask, T value) {
    primer::emulator::land(primer::emulator::offerToLanes(mask, primer::emulator::wordOf(value)));
    return primer::emulator::lanesThatOffered(primer::emulator::wordOf(value));
}
template <typename T>
PRIMER_INLINE unsigned __match_all_sync(unsigned mask, T value, int* allEqual) {
    const unsigned equal = __match_any_sync(mask, value);
    *allEqual = equal == primer::emulator::lanesThatMet();
    return *allEqual ? mask : 0;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
