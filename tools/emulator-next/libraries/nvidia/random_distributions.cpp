#include "emulator/random_distributions.h"

#include <cmath>

namespace primer::emulator {

float2 boxMuller(float forRadius, unsigned forAngle) {
    const float radius = std::sqrt(-2 * std::log(forRadius));
    constexpr auto kStep = static_cast<float>(2 * M_PI / 4294967296.0);
    const float angle = std::fma(static_cast<float>(forAngle), kStep, kStep / 2);
    return {radius * std::sin(angle), radius * std::cos(angle)};
}

double2 boxMuller(double forRadius, double forAngle) {
    const double radius = std::sqrt(-2 * std::log(forRadius));
    const double angle = 2 * M_PI * forAngle;
    return {radius * std::sin(angle), radius * std::cos(angle)};
}

}  // namespace primer::emulator
