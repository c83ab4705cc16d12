// Turns a generator's words into cuRAND's uniform and normal numbers.
#pragma once

#include "random_engines.h"

namespace primer {
namespace emulator {

// Each is above 0, so its logarithm exists. Rounding can make it 1.
PRIMER_INLINE float uniformFloat(unsigned word) {
    return (static_cast<float>(word) + 0.5f) / 4294967296.0f;
}
PRIMER_INLINE double uniformDouble(unsigned word) {
    return (word + 1.0) / 4294967296.0;
}
PRIMER_INLINE double uniformDouble(unsigned low, unsigned high) {
    const unsigned long long bits = low ^ (static_cast<unsigned long long>(high) << 21);
    return (static_cast<double>(bits) + 0.5) / 9007199254740992.0;
}

// The Box-Muller transform makes two normal numbers from two uniform ones.
float2 boxMuller(float forRadius, unsigned forAngle);
double2 boxMuller(double forRadius, double forAngle);

// What the second of such a pair was kept for.
enum class Spare { None, Normal, LogNormal };

template <typename Engine>
PRIMER_INLINE double nextUniformDouble(Engine& engine) {
    const unsigned low = nextWord(engine);
    return uniformDouble(low, nextWord(engine));
}

template <typename Engine>
PRIMER_INLINE float2 nextNormalFloats(Engine& engine) {
    const float first = uniformFloat(nextWord(engine));
    return boxMuller(first, nextWord(engine));
}

template <typename Engine>
PRIMER_INLINE double2 nextNormalDoubles(Engine& engine) {
    const double first = nextUniformDouble(engine);
    return boxMuller(first, nextUniformDouble(engine));
}

}  // namespace emulator
}  // namespace primer
