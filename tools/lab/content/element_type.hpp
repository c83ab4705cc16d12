// The C++ types that a lab's arguments can have. Their values are held in doubles.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <string>

#include "app/text.hpp"
#include "lab/content/narrow_floats.hpp"

namespace primer::lab {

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
