// Seeded test data that is the same on every machine.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace primer::app {

// Several times faster than std::mt19937, which matters for a billion elements.
// Its low bits repeat quickly, so only the high ones are used.
using RandomEngine =
    std::linear_congruential_engine<uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;

template <typename T, typename FromBits>
std::vector<T> randomValues(size_t count, uint64_t seed, FromBits fromBits) {
    std::seed_seq mixed{seed};
    RandomEngine engine(mixed);
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(fromBits(static_cast<uint32_t>(engine() >> 32)));
    return values;
}

// Between -1 and 1.
inline std::vector<float> randomFloats(size_t count, uint64_t seed) {
    return randomValues<float>(count, seed, [](uint32_t bits) { return bits / 2147483648.0 - 1; });
}

// From -2 to 2. Their sums and products are exact in a float, so any error at all shows.
inline std::vector<float> randomSmallIntegers(size_t count, uint64_t seed) {
    return randomValues<float>(
        count, seed, [](uint32_t bits) { return static_cast<int>((bits >> 16) % 5) - 2; });
}

// Between 0 and 1.
inline std::vector<float> randomFractions(size_t count, uint64_t seed) {
    return randomValues<float>(count, seed, [](uint32_t bits) { return bits / 4294967296.0; });
}

inline std::vector<uint32_t> randomWords(size_t count, uint64_t seed) {
    return randomValues<uint32_t>(count, seed, [](uint32_t bits) { return bits; });
}

inline std::vector<uint8_t> randomBytes(size_t count, uint64_t seed) {
    return randomValues<uint8_t>(count, seed, [](uint32_t bits) { return bits >> 24; });
}

}  // namespace primer::app
