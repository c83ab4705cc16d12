#include "emulator/narrow_floats.h"

#include <cmath>

#include "engine/arithmetic/floats.hpp"

namespace primer::emulator {
namespace {

constexpr unsigned short kNarrowSign = 0x8000;
constexpr unsigned short kNarrowNan = 0x7fff;

bool roundsAwayFromZero(Rounding rounding, double value) {
    return rounding == (std::signbit(value) ? Rounding::Down : Rounding::Up);
}

}  // namespace

float widen(Format format, unsigned short bits) {
    if (format == Format::Bfloat) return scalar::bitCast<float>(uint32_t{bits} << 16);
    return scalar::widenHalf(bits);
}

unsigned short narrow(Format format, double value, Rounding rounding) {
    if (std::isnan(value)) return kNarrowNan;
    const int fractionBits = format == Format::Half ? 10 : 7;
    const int leastExponent = format == Format::Half ? -14 : -126;
    const int infinity = kNarrowNan >> fractionBits << fractionBits;
    const auto bits = scalar::bitCast<uint64_t>(value);
    const int sign = static_cast<int>(bits >> 48) & kNarrowSign;
    if (value == 0) return sign;
    if (std::isinf(value)) return sign | infinity;

    const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
    const uint64_t significand = (bits & scalar::lowBits(52)) | uint64_t{1} << 52;
    const int dropped = std::min(52 - fractionBits + std::max(leastExponent - exponent, 0), 60);
    const bool isNearest = rounding == Rounding::Nearest;
    const bool goesAway = roundsAwayFromZero(rounding, value);
    const uint64_t lift = isNearest  ? scalar::lowBits(dropped - 1) + (significand >> dropped & 1)
                          : goesAway ? scalar::lowBits(dropped)
                                     : 0;
    // The leading 1 of the significand adds one to the exponent's field, and so does a carry.
    const int magnitude = (std::max(exponent - leastExponent, 0) << fractionBits) +
                          static_cast<int>((significand + lift) >> dropped);
    return sign | std::min(magnitude, isNearest || goesAway ? infinity : infinity - 1);
}

unsigned short narrowDouble(Format format, double value) {
    if (!std::isnan(value)) return narrow(format, value);
    const auto bits = scalar::bitCast<uint64_t>(value);
    return (bits >> 48 & kNarrowSign) |
           (format == Format::Half ? 0x7e00 | (bits >> 42 & 0x3ff) : 0x7fc0 | (bits >> 45 & 0x7f));
}

float narrowToFloat(double value, Rounding rounding) {
    const auto nearest = static_cast<float>(value);
    if (rounding == Rounding::Nearest) return nearest;
    const auto bits = scalar::bitCast<uint32_t>(nearest);
    if (roundsAwayFromZero(rounding, value))
        return std::fabs(nearest) < std::fabs(value) ? scalar::bitCast<float>(bits + 1) : nearest;
    return std::fabs(nearest) > std::fabs(value) ? scalar::bitCast<float>(bits - 1) : nearest;
}

double sumToOdd(double a, double b) {
    const double sum = a + b;
    const double partOfB = sum - a;
    const double error = (a - (sum - partOfB)) + (b - partOfB);  // Knuth's two-sum
    if (error == 0 || !std::isfinite(sum) || scalar::bitCast<uint64_t>(sum) % 2 == 1) return sum;
    return std::nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

double integerToOdd(unsigned long long bits, bool isSigned) {
    const uint64_t high = bits & ~scalar::lowBits(32);
    return sumToOdd(
        isSigned ? static_cast<double>(static_cast<int64_t>(high)) : static_cast<double>(high),
        static_cast<uint32_t>(bits));
}

double roundToWhole(double value, Rounding rounding) {
    if (rounding == Rounding::Nearest) return std::rint(value);
    if (rounding == Rounding::Zero) return std::trunc(value);
    return rounding == Rounding::Down ? std::floor(value) : std::ceil(value);
}

unsigned long long roundToInteger(double value, Rounding rounding, unsigned bits, bool isSigned) {
    const double whole = roundToWhole(value, rounding);
    const uint64_t most = scalar::lowBits(isSigned ? bits - 1 : bits);
    const auto least = static_cast<int64_t>(isSigned ? ~most : 0);
    if (std::isnan(whole)) return bits < 64 ? 0 : uint64_t{1} << 63;
    if (whole >= static_cast<double>(most)) return most;
    if (whole <= static_cast<double>(least)) return least;
    return isSigned ? static_cast<int64_t>(whole) : static_cast<uint64_t>(whole);
}

}  // namespace primer::emulator
