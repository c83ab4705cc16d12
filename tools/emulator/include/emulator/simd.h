// The SIMD intrinsics, such as __vadd4. They work on each 16-bit half, or each byte, of a word.
#pragma once
#pragma clang system_header

#include "qualifiers.h"

namespace primer {
namespace emulator {

// `operation` is given two parts, and the least and greatest values of their type.
template <typename Part, bool addsResults, typename Operation>
PRIMER_DEVICE unsigned onParts(unsigned x, unsigned y, Operation operation) {
    const int bits = 8 * sizeof(Part);
    const int mask = (1 << bits) - 1;
    const int low = Part(-1) < 0 ? ~(mask / 2) : 0;
    unsigned word = 0;
#pragma unroll
    for (int at = 0; at < 32; at += bits) {
        const unsigned result = operation(Part(x >> at), Part(y >> at), low, low + mask) & mask;
        word += addsResults ? result : result << at;
    }
    return word;
}

}  // namespace emulator
}  // namespace primer

// They are templates so that a program pays only for those that it calls.
// clang-format off
#define PRIMER_PARTS(name, Part, adds, result)                                     \
    template <typename = void> PRIMER_DEVICE unsigned name(unsigned x, unsigned y) { \
        return primer::emulator::onParts<Part, adds>(x, y, [](int a, int b, int low, int high) { return result; }); \
    }
#define PRIMER_SIMD(name, sign, adds, result) \
    PRIMER_PARTS(__v##name##2, sign short, adds, result) PRIMER_PARTS(__v##name##4, sign char, adds, result)
#define PRIMER_SIGNS(name, suffix, adds, result) \
    PRIMER_SIMD(name##s##suffix, signed, adds, result) PRIMER_SIMD(name##u##suffix, unsigned, adds, result)
#define PRIMER_SATURATED(value) ((value) < low ? low : (value) > high ? high : (value))

PRIMER_SIMD(add, signed, false, a + b)
PRIMER_SIMD(sub, signed, false, a - b)
PRIMER_SIMD(haddu, unsigned, false, (a + b) >> 1)
PRIMER_SIGNS(add, s, false, PRIMER_SATURATED(a + b))
PRIMER_SIGNS(sub, s, false, PRIMER_SATURATED(a - b))
PRIMER_SIGNS(avg, , false, (a + b + (a + b >= 0)) >> 1)
PRIMER_SIGNS(max, , false, a > b ? a : b)
PRIMER_SIGNS(min, , false, a < b ? a : b)
PRIMER_SIGNS(absdiff, , false, __builtin_abs(a - b))
PRIMER_SIGNS(sad, , true, __builtin_abs(a - b))

#define PRIMER_COMPARISONS(name, yes)                                                                     \
    PRIMER_SIMD(name##eq, signed, false, a == b ? yes : 0) PRIMER_SIMD(name##ne, signed, false, a != b ? yes : 0) \
    PRIMER_SIGNS(name##lt, , false, a < b ? yes : 0) PRIMER_SIGNS(name##le, , false, a <= b ? yes : 0)    \
    PRIMER_SIGNS(name##gt, , false, a > b ? yes : 0) PRIMER_SIGNS(name##ge, , false, a >= b ? yes : 0)
PRIMER_COMPARISONS(cmp, -1)
PRIMER_COMPARISONS(set, 1)

#define PRIMER_OF_ONE(name, result) template <typename = void> PRIMER_DEVICE unsigned __v##name(unsigned a) { return result; }
#define PRIMER_SIGN_CHANGES(n)                                                            \
    PRIMER_OF_ONE(neg##n, __vsub##n(0, a)) PRIMER_OF_ONE(negss##n, __vsubss##n(0, a))     \
    PRIMER_OF_ONE(abs##n, __vabsdiffs##n(a, 0)) PRIMER_OF_ONE(absss##n, __vmaxs##n(a, __vnegss##n(a)))
PRIMER_SIGN_CHANGES(2)
PRIMER_SIGN_CHANGES(4)
// clang-format on
