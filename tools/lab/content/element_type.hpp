// The C++ types that a lab's arguments can have. A double holds any of their values exactly.
#pragma once

#include <array>
#include <cstring>
#include <limits>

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
};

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
    return {name,
            sizeof(T),
            Limits::is_integer,
            static_cast<double>(Limits::lowest()),
            static_cast<double>(Limits::max()),
            static_cast<double>(filler),
            store,
            load};
}

inline const std::array kElementTypes{
    elementType<int>("int", -7777), elementType<unsigned>("unsigned", 7777777),
    elementType<unsigned char>("unsigned char", 165), elementType<float>("float", -7777),
    elementType<double>("double", -7777)};

}  // namespace primer::lab
