// Floats of 16 bits, which g++ 8 has no type for. Each is a sign, an exponent and a fraction.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace primer::lab {

template <int fractionBits>
struct NarrowFloat {
    static constexpr int kSign = 0x8000;
    static constexpr int kOne = 1 << fractionBits;  // the bit that a normal number leaves unsaid
    static constexpr int kInfinity = kSign - kOne;
    static constexpr int kLeastExponent = 2 - (1 << (14 - fractionBits));

    // Rounds to the nearest, and a tie to the even one.
    static void store(double value, char* to) {
        int bits = std::isnan(value) ? kSign - 1 : kInfinity;
        if (std::isfinite(value)) {
            const int exponent = std::max(kLeastExponent, std::ilogb(value));
            const double steps =
                std::nearbyint(std::ldexp(std::abs(value), fractionBits - exponent));
            bits =
                std::min(kInfinity, (exponent - kLeastExponent) * kOne + static_cast<int>(steps));
        }
        const auto word = static_cast<uint16_t>(bits | (std::signbit(value) ? kSign : 0));
        std::memcpy(to, &word, sizeof(word));
    }

    static double load(const char* from) {
        uint16_t word = 0;
        std::memcpy(&word, from, sizeof(word));
        const int bits = word & ~kSign;
        if (bits > kInfinity) return std::nan("");
        const int aboveLeast = std::max(0, bits / kOne - 1);
        const double size =
            bits == kInfinity
                ? HUGE_VAL
                : std::ldexp(bits - aboveLeast * kOne, kLeastExponent + aboveLeast - fractionBits);
        return (word & kSign) != 0 ? -size : size;
    }
};

using Half = NarrowFloat<10>;
using BrainFloat = NarrowFloat<7>;

}  // namespace primer::lab
