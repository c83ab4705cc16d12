// The few of CUDA's maths and bit functions that are too long for their header.
#include "emulator/intrinsics.h"

#include <cfenv>
#include <cstdint>

namespace primer::emulator {
namespace {

// Bisection is slow, but it needs no table of coefficients and is right to the last bit or two.
template <typename Test>
double largestPassing(double limit, Test passes) {
    uint64_t low = 0;  // positive doubles have the same order as their bits
    auto high = bitCast<uint64_t>(limit);
    while (high - low > 1) {
        const uint64_t middle = low + (high - low) / 2;
        (passes(bitCast<double>(middle)) ? low : high) = middle;
    }
    return bitCast<double>(low);
}

// The volatile variables keep the compiler from moving the work past either change of mode.
template <typename Result, typename T>
Result inDirection(Formula formula, char direction, volatile T a, volatile T b, volatile T c) {
    const int usual = std::fegetround();
    std::fesetround(direction == 'z' ? FE_TOWARDZERO : direction == 'd' ? FE_DOWNWARD : FE_UPWARD);
    const volatile auto result = static_cast<Result>(formula == Formula::ProductPlus ? fma(a, b, c)
                                                     : formula == Formula::Quotient  ? a / b
                                                                                     : sqrt(a));
    std::fesetround(usual);
    return result;
}

}  // namespace

float rounded(Formula formula, char direction, float a, float b, float c) {
    return inDirection<float>(formula, direction, a, b, c);
}

double rounded(Formula formula, char direction, double a, double b, double c) {
    return inDirection<double>(formula, direction, a, b, c);
}

float roundedToFloat(char direction, double value) {
    return inDirection<float>(Formula::Quotient, direction, value, 1.0, 0.0);
}

double inverseErf(double x) {
    if (!(fabs(x) <= 0.5)) return copysign(inverseErfc(1 - fabs(x)), x);
    return copysign(largestPassing(1, [&](double y) { return erf(y) <= fabs(x); }), x);
}

double inverseErfc(double x) {
    if (isnan(x) || x < 0 || x > 2) return NAN;
    if (x >= 0.5) return x <= 1.5 ? inverseErf(1 - x) : -inverseErfc(2 - x);
    return x == 0 ? INFINITY : largestPassing(28, [&](double y) { return erfc(y) >= x; });
}

unsigned findSetBit(unsigned bits, unsigned start, int count) {
    if (count == 0) return (bits >> start & 1) != 0 ? start : ~0U;
    const int step = count > 0 ? 1 : -1;
    for (unsigned bit = start; bit < 32; bit += step) {
        if ((bits >> bit & 1) != 0) count -= step;
        if (count == 0) return bit;
    }
    return ~0U;
}

}  // namespace primer::emulator
