// Turns a generator's words into cuRAND's uniform and normal numbers.
#pragma once

#include <math.h>

#include "random_engines.h"

namespace primer {
namespace emulator {

// Each is above 0, so its logarithm exists. Rounding can make it 1.
PRIMER_HOST_DEVICE float uniformFloat(unsigned word) {
    return (static_cast<float>(word) + 0.5f) / 4294967296.0f;
}
PRIMER_HOST_DEVICE double uniformDouble(unsigned word) {
    return (word + 1.0) / 4294967296.0;
}
PRIMER_HOST_DEVICE double uniformDouble(unsigned low, unsigned high) {
    const unsigned long long bits = low ^ (static_cast<unsigned long long>(high) << 21);
    return (static_cast<double>(bits) + 0.5) / 9007199254740992.0;
}

// The Box-Muller transform makes two normal numbers from two uniform ones.
PRIMER_HOST_DEVICE float2 boxMuller(float forRadius, unsigned forAngle) {
    const float radius = sqrtf(-2 * logf(forRadius));
    const auto step = static_cast<float>(2 * M_PI / 4294967296.0);
    const float angle = fmaf(static_cast<float>(forAngle), step, step / 2);
    return {radius * sinf(angle), radius * cosf(angle)};
}
PRIMER_HOST_DEVICE double2 boxMuller(double forRadius, double forAngle) {
    const double radius = sqrt(-2 * log(forRadius));
    const double angle = 2 * M_PI * forAngle;
    return {radius * sin(angle), radius * cos(angle)};
}

// What the second of such a pair was kept for.
enum class Spare { None, Normal, LogNormal };

template <typename Engine>
PRIMER_HOST_DEVICE double nextUniformDouble(Engine& engine) {
    const unsigned low = nextWord(engine);
    return uniformDouble(low, nextWord(engine));
}

template <typename Engine>
PRIMER_HOST_DEVICE float2 nextNormalFloats(Engine& engine) {
    const float first = uniformFloat(nextWord(engine));
    return boxMuller(first, nextWord(engine));
}

template <typename Engine>
PRIMER_HOST_DEVICE double2 nextNormalDoubles(Engine& engine) {
    const double first = nextUniformDouble(engine);
    return boxMuller(first, nextUniformDouble(engine));
}

}  // namespace emulator
}  // namespace primer
