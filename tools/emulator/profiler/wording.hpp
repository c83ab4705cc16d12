// Numbers in sentences.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <string>

namespace primer::emulator {

inline std::string decimalText(double value, int decimals = 1) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
    return text.data();
}

inline std::string percentText(double share) {
    return decimalText(100 * share, 0) + "%";
}

// "1 block", "2 blocks", "2 launches"
inline std::string countText(uint64_t count, const std::string& noun) {
    const char* plural = noun.back() == 'h' || noun.back() == 's' ? "es" : "s";
    return std::to_string(count) + " " + noun + (count == 1 ? "" : plural);
}

}  // namespace primer::emulator
