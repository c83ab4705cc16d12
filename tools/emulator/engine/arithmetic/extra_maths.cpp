#include "emulator/extra_maths.h"

#include <cmath>

#include "engine/arithmetic/floats.hpp"

namespace primer::emulator::maths {
namespace {

// Bisection is slow, but it needs no table of coefficients and is right to the last bit or two.
template <typename Test>
double largestPassing(double limit, Test passes) {
    uint64_t low = 0;  // positive doubles have the same order as their bits
    auto high = scalar::bitCast<uint64_t>(limit);
    while (high - low > 1) {
        const uint64_t middle = low + (high - low) / 2;
        (passes(scalar::bitCast<double>(middle)) ? low : high) = middle;
    }
    return scalar::bitCast<double>(low);
}

}  // namespace

double rsqrt(double x) {
    return scalar::reciprocalRoot(x);
}

double rcbrt(double x) {
    return static_cast<double>(1 / cbrtl(x));
}

double rhypot(double x, double y) {
    return static_cast<double>(1 / hypotl(x, y));
}

double sinpi(double x) {
    if (x == std::rint(x)) return x * 0;
    const double whole = std::rint(x);
    const double sine = std::sin(M_PI * (x - whole));
    return whole / 2 == std::rint(whole / 2) ? sine : -sine;
}

double cospi(double x) {
    return sinpi(0.5 - std::fabs(x - 2 * std::rint(x / 2)));
}

double erfinv(double x) {
    if (!(std::fabs(x) <= 0.5)) return std::copysign(erfcinv(1 - std::fabs(x)), x);
    return std::copysign(largestPassing(1, [&](double y) { return erf(y) <= std::fabs(x); }), x);
}

double erfcinv(double x) {
    if (std::isnan(x) || x < 0 || x > 2) return NAN;
    if (x >= 0.5) return x <= 1.5 ? erfinv(1 - x) : -erfcinv(2 - x);
    return x == 0 ? INFINITY : largestPassing(28, [&](double y) { return erfcl(y) >= x; });
}

double erfcx(double x) {
    const long double square = static_cast<long double>(x) * x;
    if (x < 30) return static_cast<double>(expl(square) * erfcl(x));
    long double sum = 1;  // of the asymptotic series
    for (int term = 15; term > 0; term -= 2) sum = 1 - sum * term / (2 * square);
    return static_cast<double>(sum / (x * sqrtl(M_PIl)));
}

double normcdf(double x) {
    return static_cast<double>(erfcl(-x * M_SQRT1_2l) / 2);
}

double normcdfinv(double x) {
    return 0 - M_SQRT2 * erfcinv(2 * x);
}

double lgamma(double x) {
    int sign = 0;
    return lgamma_r(x, &sign);
}

}  // namespace primer::emulator::maths
