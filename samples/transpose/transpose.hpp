#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "primer/variant.hpp"

namespace transpose {

// `in` has rows x columns floats, row after row. `out` gets columns x rows. Both are on the device.
using Launch = void(const float* in, float* out, size_t rows, size_t columns);

std::vector<primer::Variant<Launch>> variants();

// Moves the same bytes without transposing them. No transpose should be faster than this.
void plainCopy(const float* in, float* out, size_t rows, size_t columns);

inline std::vector<float> reference(const std::vector<float>& in, size_t rows, size_t columns) {
    constexpr size_t kBand = 16;  // long strides are slow on a CPU too
    std::vector<float> out(in.size());
    for (size_t top = 0; top < rows; top += kBand) {
        for (size_t column = 0; column < columns; ++column) {
            for (size_t row = top; row < std::min(top + kBand, rows); ++row) {
                out[column * rows + row] = in[row * columns + column];
            }
        }
    }
    return out;
}

}  // namespace transpose
