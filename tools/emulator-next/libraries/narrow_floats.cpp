#include "emulator/narrow_floats.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace primer::emulator {
namespace {

constexpr unsigned short kSign = 0x8000;
constexpr unsigned short kNan = 0x7fff;

template <typename To, typename From>
To withSameBits(From from) {
    To to;
    std::memcpy(&to, &from, sizeof(to));
    return to;
}

// Of the two doubles around an inexact value, the odd one is never a tie in a narrower format. So
// rounding it again gives what one rounding would have given.
double oddNeighbour(double nearest, long double error) {
    if (error == 0 || !std::isfinite(nearest) || withSameBits<uint64_t>(nearest) % 2 == 1)
        return nearest;
    return std::nextafter(nearest, error > 0 ? INFINITY : -INFINITY);
}

}  // namespace

float widen(Format format, unsigned short bits) {
    if (format == Format::Bfloat) return withSameBits<float>(uint32_t{bits} << 16);
    const uint32_t magnitude = bits & ~kSign;
    if (magnitude > 0x7c00) return withSameBits<float>(0x7fffffff);
    const float value = magnitude == 0x7c00 ? INFINITY
                        : magnitude < 0x400 ? static_cast<float>(magnitude) * 0x1p-24F
                                            : withSameBits<float>(magnitude << 13) * 0x1p112F;
    return (bits & kSign) != 0 ? -value : value;
}

unsigned short narrow(Format format, double value, Rounding rounding) {
    if (std::isnan(value)) return kNan;
    const int fractionBits = format == Format::Half ? 10 : 7;
    const int leastExponent = format == Format::Half ? -14 : -126;
    const int infinity = kNan >> fractionBits << fractionBits;
    const int sign = std::signbit(value) ? kSign : 0;
    if (std::isinf(value)) return sign | infinity;

    // The leading 1 of the significand adds one to the exponent's field, and so does a carry.
    const int exponent = std::max(std::ilogb(value), leastExponent);
    const double significand = roundToWhole(std::ldexp(value, fractionBits - exponent), rounding);
    const int magnitude =
        ((exponent - leastExponent) << fractionBits) + static_cast<int>(std::fabs(significand));
    const bool mayOverflow =
        rounding == Rounding::Nearest || rounding == (sign != 0 ? Rounding::Down : Rounding::Up);
    return sign | std::min(magnitude, mayOverflow ? infinity : infinity - 1);
}

unsigned short narrowDouble(Format format, double value) {
    if (!std::isnan(value)) return narrow(format, value);
    const auto bits = withSameBits<uint64_t>(value);
    return (bits >> 48 & kSign) |
           (format == Format::Half ? 0x7e00 | (bits >> 42 & 0x3ff) : 0x7fc0 | (bits >> 45 & 0x7f));
}

unsigned short narrowInteger(Format format, long double value, Rounding rounding) {
    const auto nearest = static_cast<double>(value);
    return narrow(format, oddNeighbour(nearest, value - nearest), rounding);
}

unsigned short narrowProductPlus(Format format, float a, float b, float c) {
    const double product = double{a} * b;  // exact
    const double sum = product + c;
    const double partOfC = sum - product;
    const double error = (product - (sum - partOfC)) + (c - partOfC);  // Knuth's two-sum
    return narrow(format, oddNeighbour(sum, error));
}

double roundToWhole(double value, Rounding rounding) {
    if (rounding == Rounding::Nearest) return std::rint(value);
    if (rounding == Rounding::Zero) return std::trunc(value);
    return rounding == Rounding::Down ? std::floor(value) : std::ceil(value);
}

long double roundToInteger(double value, Rounding rounding, int bits, bool isSigned) {
    const long double half = std::ldexp(1.0L, bits - 1);
    const long double least = isSigned ? -half : 0;
    if (std::isnan(value)) return bits < 64 ? 0 : isSigned ? -half : half;
    return std::clamp<long double>(roundToWhole(value, rounding), least, least + (2 * half - 1));
}

float roundToTf32(float value) {
    const uint32_t half = std::isfinite(value) ? 0x1000 : 0;
    return withSameBits<float>((withSameBits<uint32_t>(value) + half) & ~0x1fffU);
}

}  // namespace primer::emulator
