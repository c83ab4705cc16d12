// What a GPU does with integers and bits. Unlike in C++, every result is defined.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "engine/arithmetic/modifiers.hpp"

namespace primer::emulator::scalar {

template <typename T>
constexpr unsigned kBits = 8 * sizeof(T);

// Arithmetic in this type wraps around, where that of T itself could overflow an int.
template <typename T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// Twice as wide as T.
template <typename T, typename For16, typename For32, typename For64>
using BySize =
    std::conditional_t<sizeof(T) == 2, For16, std::conditional_t<sizeof(T) == 4, For32, For64>>;
template <typename T>
using Wide = std::conditional_t<std::is_signed_v<T>, BySize<T, int32_t, int64_t, __int128_t>,
                                BySize<T, uint32_t, uint64_t, __uint128_t>>;

template <typename T = uint64_t>
T lowBits(unsigned count) {
    return (T{count < kBits<T>} << count % kBits<T>)-1;
}

// The low bits of a value, extended by their sign or by zeros.
template <typename T>
T extend(T value, unsigned count, bool isSigned) {
    const T mask = lowBits<T>(count);
    const T sign = (mask ^ mask >> 1) * T{isSigned};
    return ((value & mask) ^ sign) - sign;
}

template <typename T>
T extend(T value, Number type) {
    return extend(value, bitsOf(type), isSigned(type));
}

inline int32_t clampToInt(int64_t value) {
    return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

// clang-format off
template <typename To, typename From> To cast(From a) { return static_cast<To>(a); }
template <typename To, typename From> To resize(From a, Modifiers modifiers) { return extend(extend<To>(a, modifiers.source), modifiers.result); }
template <typename T> T select(T a, T b, uint32_t takesA) { return takesA != 0 ? a : b; }

template <typename T> T wrappingAdd(T a, T b) { return Wrapping<T>(a) + b; }
template <typename T> T wrappingSubtract(T a, T b) { return Wrapping<T>(a) - b; }
template <typename T> T wrappingNegate(T a) { return 0 - Wrapping<T>(a); }
template <typename T> T wrappingAbsolute(T a) { return a < 0 ? wrappingNegate(a) : a; }
template <typename T> T smaller(T a, T b) { return b < a ? b : a; }
template <typename T> T larger(T a, T b) { return a < b ? b : a; }
template <typename T> T distancePlus(T a, T b, T c) { return Wrapping<T>(larger(a, b)) - smaller(a, b) + c; }
inline int32_t saturatingAdd(int32_t a, int32_t b) { return clampToInt(int64_t{a} + b); }
inline int32_t saturatingSubtract(int32_t a, int32_t b) { return clampToInt(int64_t{a} - b); }

template <typename T> T lowProduct(T a, T b) { return Wrapping<T>(a) * b; }
template <typename T> Wide<T> wideProduct(T a, T b) { return Wide<T>(a) * b; }
template <typename T> T highProduct(T a, T b) { return wideProduct(a, b) >> kBits<T>; }
template <typename T> T lowProductPlus(T a, T b, T c) { return wrappingAdd(lowProduct(a, b), c); }
template <typename T> T highProductPlus(T a, T b, T c) { return wrappingAdd(highProduct(a, b), c); }
template <typename T> Wide<T> wideProductPlus(T a, T b, Wide<T> c) { return wrappingAdd(wideProduct(a, b), c); }

template <typename T> int64_t product24(T a, T b) { return extend<uint64_t>(a, 24, std::is_signed_v<T>) * extend<uint64_t>(b, 24, std::is_signed_v<T>); }
template <typename T> T lowProduct24(T a, T b) { return product24(a, b); }
template <typename T> T highProduct24(T a, T b) { return product24(a, b) >> 16; }
template <typename T> T lowProduct24Plus(T a, T b, T c) { return wrappingAdd(lowProduct24(a, b), c); }
template <typename T> T highProduct24Plus(T a, T b, T c) { return wrappingAdd(highProduct24(a, b), c); }

template <typename T> T bitAnd(T a, T b) { return a & b; }
template <typename T> T bitOr(T a, T b) { return a | b; }
template <typename T> T bitXor(T a, T b) { return a ^ b; }
template <typename T> T bitNot(T a) { return ~a; }
template <typename T> T isZero(T a) { return a == 0 ? 1 : 0; }
template <typename T> uint32_t countOnes(T a) { return __builtin_popcountll(a); }
template <typename T> uint32_t leadingZeros(T a) { return a == 0 ? kBits<T> : __builtin_clzll(a) - (64 - kBits<T>); }
// clang-format on

// A GPU has no trap for a division: dividing by zero sets every bit.
template <typename T>
T quotient(T a, T b) {
    const bool negates = std::is_signed_v<T> && b == T(-1);
    const T divisor = b == 0 || negates ? 1 : b;
    // A CPU divides several doubles at once, and for 32 bits they are precise enough.
    const T whole = sizeof(T) == 8 ? a / divisor : T(static_cast<double>(a) / divisor);
    return b == 0 ? T(-1) : negates ? wrappingNegate(a) : whole;
}

template <typename T>
T modulo(T a, T b) {
    return b == 0 ? T(-1) : wrappingSubtract(a, lowProduct(quotient(a, b), b));
}

// dp4a multiplies four bytes by four bytes, and dp2a two halves by two bytes.
template <unsigned bitsOfA, unsigned skippedInB>
uint32_t dotProduct(uint32_t a, uint32_t b, uint32_t sum, Modifiers modifiers) {
#pragma GCC unroll 4
    for (unsigned part = 0; part < 32 / bitsOfA; ++part) {
        sum += extend(a >> part * bitsOfA, bitsOfA, isSigned(modifiers.result)) *
               extend(b >> (skippedInB + part * 8), 8, isSigned(modifiers.source));
    }
    return sum;
}

// A shift past the width moves every bit out. A CPU would use only the count's low bits.
template <typename T>
T shiftLeft(T a, uint32_t count) {
    const Wrapping<T> places = count;
    return Wrapping<T>(a) << places % kBits<T> & -Wrapping<T>(places < kBits<T>);
}

template <typename T>
T shiftRight(T a, uint32_t count) {
    const Wrapping<T> places = count;
    if constexpr (std::is_signed_v<T>) return a >> smaller<Wrapping<T>>(places, kBits<T> - 1);
    return a >> places % kBits<T> & -Wrapping<T>(places < kBits<T>);
}

template <bool clamps>
uint32_t limitTo32(uint32_t count) {
    return clamps ? smaller(count, 32U) : count % 32;
}

template <bool clamps>
uint32_t funnelLeft(uint32_t low, uint32_t high, uint32_t count) {
    const uint32_t places = limitTo32<clamps>(count);
    return shiftLeft(high, places) | shiftRight(low, 32 - places);
}

template <bool clamps>
uint32_t funnelRight(uint32_t low, uint32_t high, uint32_t count) {
    return funnelLeft<true>(low, high, 32 - limitTo32<clamps>(count));
}

template <bool clamps>
uint32_t bitMask(uint32_t start, uint32_t length) {
    return shiftLeft(lowBits<uint32_t>(limitTo32<clamps>(length)), limitTo32<clamps>(start));
}

template <bool clamps>
uint32_t extendFrom(uint32_t a, uint32_t count, Modifiers modifiers) {
    return extend(a, limitTo32<clamps>(count), isSigned(modifiers.result));
}

// PTX leaves a start or length over 255 open. An H100 uses the low byte, but not with 64 bits.
template <typename T>
uint32_t fieldOperand(uint32_t value) {
    return sizeof(T) == 8 ? value : value & 0xff;
}

template <typename T>
T extractField(T a, uint32_t start, uint32_t length) {
    return extend<Wrapping<T>>(shiftRight(a, fieldOperand<T>(start)), fieldOperand<T>(length),
                               std::is_signed_v<T>);
}

template <typename T>
T insertField(T field, T into, uint32_t start, uint32_t length) {
    const T mask = shiftLeft(lowBits<T>(fieldOperand<T>(length)), fieldOperand<T>(start));
    return (into & ~mask) | (shiftLeft(field, fieldOperand<T>(start)) & mask);
}

template <typename T>
T reverseBits(T a) {
    T reversed = 0;
    for (unsigned bit = 0; bit < kBits<T>; ++bit) reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
}

// The highest bit that differs from the sign, or -1.
template <typename T>
uint32_t highestBit(T a) {
    const bool isNegative = std::is_signed_v<T> && a >> (kBits<T> - 1) != 0;
    return kBits<T> - 1 - leadingZeros<Wrapping<T>>(isNegative ? ~a : a);
}

template <typename T>
uint32_t shiftToHighestBit(T a) {
    return highestBit(a) == ~0U ? ~0U : kBits<T> - 1 - highestBit(a);
}

// Counts set bits from `start`, upwards or downwards.
inline uint32_t nthSetBit(uint32_t bits, uint32_t start, int32_t count) {
    if (count == 0) return (shiftRight(bits, start) & 1) != 0 ? start : ~0U;
    if (count == INT32_MIN) return 0;
    const int step = count > 0 ? 1 : -1;
    for (uint32_t bit = start; bit < 32; bit += step) {
        if ((bits >> bit & 1) != 0) count -= step;
        if (count == 0) return bit;
    }
    return ~0U;
}

// Bit n of the table is the result where the bits of a, b and c spell n.
inline uint32_t lookUpBits(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
    uint32_t result = 0;
    for (unsigned row = 0; row < 8; ++row) {
        const auto matches = [row](uint32_t value, unsigned bit) {
            return (row & bit) != 0 ? value : ~value;
        };
        result |= matches(a, 4) & matches(b, 2) & matches(c, 1) & -(table >> row & 1);
    }
    return result;
}

// Each hexadecimal digit of the selector picks a byte. Its top bit asks for only the byte's sign.
inline uint32_t permuteBytes(uint32_t low, uint32_t high, uint32_t selector) {
    const auto byteFor = [=](uint32_t digit) {
        const uint32_t byte = select(high, low, digit & 4) >> 8 * (digit & 3) & 0xff;
        return select((byte >> 7) * 0xff, byte, digit & 8);
    };
    return byteFor(selector) | byteFor(selector >> 4) << 8 | byteFor(selector >> 8) << 16 |
           byteFor(selector >> 12) << 24;
}

// A mode of prmt is four ready-made selectors.
template <uint64_t selectors>
uint32_t permuteInMode(uint32_t low, uint32_t high, uint32_t choice) {
    return permuteBytes(low, high, static_cast<uint32_t>(selectors >> 16 * (choice % 4)));
}

template <auto function, typename T>
uint32_t onBothHalves(uint32_t a, uint32_t b) {
    return uint16_t(function(T(a), T(b))) | uint32_t(function(T(a >> 16), T(b >> 16))) << 16;
}

}  // namespace primer::emulator::scalar
