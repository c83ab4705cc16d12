// Compares a GPU result with its CPU reference.
#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace primer {

struct Verdict {
    bool passed = true;
    std::string message;  // what was wrong
};

template <typename T, typename Reference>
Verdict mismatch(size_t index, T actual, Reference expected) {
    std::ostringstream text;
    text.precision(std::numeric_limits<T>::max_digits10);
    // The unary plus prints a byte as a number, not as a character.
    text << "first wrong value at index " << index << ": got " << +actual << ", expected "
         << +expected;
    return {false, text.str()};
}

// Asks "is it close?", not "is it far?": every comparison with NaN is false, so NaN fails.
inline bool isClose(double actual, double expected, double tolerance) {
    return actual == expected || std::abs(actual - expected) <= tolerance;
}

// With no tolerance, every element must equal its reference.
template <typename T, typename Reference>
Verdict compare(const std::vector<T>& actual, const std::vector<Reference>& expected,
                double tolerance = 0) {
    if (actual.size() != expected.size()) {
        return {false, "got " + std::to_string(actual.size()) + " values, expected " +
                           std::to_string(expected.size())};
    }
    for (size_t i = 0; i < actual.size(); ++i) {
        if (actual[i] == expected[i]) continue;
        if (tolerance == 0 ||
            !isClose(static_cast<double>(actual[i]), static_cast<double>(expected[i]), tolerance)) {
            return mismatch(i, actual[i], expected[i]);
        }
    }
    return {};
}

}  // namespace primer
