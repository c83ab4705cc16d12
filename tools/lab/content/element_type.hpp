// The C++ types that a lab's arguments can have. Their values are held in doubles.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

#include "app/text.hpp"

namespace primer::lab {

// Floats of 16 bits, which g++ 8 has no type for. Each is a sign, an exponent and a fraction.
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

struct ElementType {
    const char* name;
    size_t bytes;
    bool isWhole;
    double lowest;
    double highest;
    double filler;  // what an output holds before the call, so that unwritten cells show
    void (*store)(double value, char* to);
    double (*load)(const char* from);
    const char* header = nullptr;  // that declares it

    bool holds(double value) const {
        const bool isInRange = value >= lowest && value <= highest;
        return isWhole ? isInRange && value == std::floor(value)
                       : isInRange || !std::isfinite(value);
    }

    // The nearest value that the type has.
    double rounded(double value) const {
        std::array<char, sizeof(double)> element{};
        store(value, element.data());
        return load(element.data());
    }

    // With enough digits that two different values never look the same.
    std::string text(double value) const {
        return app::format("%.*g", isWhole || bytes == sizeof(double) ? 17 : 9, value);
    }
};

// A double holds every whole number up to here.
constexpr double kLargestWhole = 0x1p53;

template <typename T>
constexpr ElementType elementType(const char* name, T filler) {
    using Limits = std::numeric_limits<T>;
    const auto store = [](double value, char* to) {
        const auto element = static_cast<T>(value);
        std::memcpy(to, &element, sizeof(T));
    };
    const auto load = [](const char* from) {
        T element{};
        std::memcpy(&element, from, sizeof(T));
        return static_cast<double>(element);
    };
    constexpr double kLargest = Limits::is_integer ? kLargestWhole : HUGE_VAL;
    return {name,
            sizeof(T),
            Limits::is_integer,
            std::max(-kLargest, static_cast<double>(Limits::lowest())),
            std::min(kLargest, static_cast<double>(Limits::max())),
            static_cast<double>(filler),
            store,
            load};
}

inline const std::array kElementTypes{
    elementType<int>("int", -7777),
    elementType<unsigned>("unsigned", 7777777),
    elementType<unsigned char>("unsigned char", 165),
    elementType<float>("float", -7777),
    elementType<double>("double", -7777),
    elementType<long long>("long long", -7777),
    elementType<unsigned long long>("unsigned long long", 7777777),
    ElementType{"half", 2, false, -65504, 65504, -7776, Half::store, Half::load, "cuda_fp16.h"},
    ElementType{"__nv_bfloat16", 2, false, -0x1.fep127, 0x1.fep127, -7776, BrainFloat::store,
                BrainFloat::load, "cuda_bf16.h"}};

}  // namespace primer::lab
