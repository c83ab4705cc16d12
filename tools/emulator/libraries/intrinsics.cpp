// The few of CUDA's maths and bit functions that are too long for their header.
#include "emulator/intrinsics.h"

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

}  // namespace

double inverseErf(double x) {
    if (!(fabs(x) <= 0.5)) return copysign(inverseErfc(1 - fabs(x)), x);
    return copysign(largestPassing(1, [&](double y) { return erf(y) <= fabs(x); }), x);
}

double inverseErfc(double x) {
    if (!(x >= 0 && x <= 2)) return NAN;
    if (x >= 0.5) return x <= 1.5 ? inverseErf(1 - x) : -inverseErfc(2 - x);
    return x == 0 ? INFINITY : largestPassing(28, [&](double y) { return erfc(y) >= x; });
}

unsigned findSetBit(unsigned bits, unsigned start, int count) {
    if (count == 0) return (bits >> start & 1) != 0 ? start : ~0U;
    const int step = count > 0 ? 1 : -1;
    for (unsigned bit = start; bit < 32; bit += step) {
        if ((bits >> bit & 1) != 0 && (count -= step) == 0) return bit;
    }
    return ~0U;
}

}  // namespace primer::emulator
