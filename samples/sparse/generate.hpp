// Three kinds of random square matrix. Each has about 16 nonzeros in an average row.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "app/random.hpp"
#include "matrix.hpp"

namespace sparse {

inline const std::vector<std::string> kKinds{"uniform", "banded", "power-law"};

// No kind has more than kMostPerRow nonzeros in an average row, so an int can index them all.
constexpr int kMaxRows = 100'000'000;
constexpr int kMostPerRow = 18;

// -2, -1, 1 or 2. Sums of their products are exact in a float, and no product is zero. So a result
// can be checked exactly, and even one lost nonzero shows.
inline std::vector<float> randomFactors(size_t count, uint64_t seed) {
    return primer::app::randomValues<float>(count, seed, [](uint32_t bits) {
        const auto two = static_cast<int>(bits >> 30);
        return two - 2 + two / 2;
    });
}

// A matrix with the given row lengths, none of which may exceed `width`. A row is cut into as many
// parts as it has nonzeros, and each part gets one at a random column.
inline HostMatrix randomMatrix(const std::vector<int>& lengths, int width) {
    HostMatrix a;
    for (const int length : lengths) a.rowStart.push_back(a.rowStart.back() + length);
    const std::vector<uint32_t> bits = primer::app::randomWords(a.nonzeros(), 1);
    a.columns.reserve(bits.size());
    for (const int length : lengths) {
        for (uint64_t part = 0, from = 0; part < static_cast<uint64_t>(length); ++part) {
            const uint64_t to = (part + 1) * width / length;
            a.columns.push_back(
                static_cast<int>(from + ((to - from) * bits[a.columns.size()] >> 32)));
            from = to;
        }
    }
    a.values = randomFactors(bits.size(), 2);
    return a;
}

// The diagonal, and 8 columns on each side of it.
inline HostMatrix bandedMatrix(int rows) {
    HostMatrix a;
    for (int row = 0; row < rows; ++row) {
        for (int column = std::max(row - 8, 0); column < std::min(row + 9, rows); ++column)
            a.columns.push_back(column);
        a.rowStart.push_back(static_cast<int>(a.columns.size()));
    }
    a.values = randomFactors(a.columns.size(), 2);
    return a;
}

// As with the links between web pages, most rows are short or empty, and a few are very long. The
// share of rows that are longer than n is about (1 + n / 3.5) to the power of -1.2.
inline std::vector<int> powerLawLengths(int rows) {
    const std::vector<uint32_t> bits = primer::app::randomWords(rows, 3);
    std::vector<int> lengths(rows);
    for (int row = 0; row < rows; ++row) {
        const double length = 3.5 * (std::pow((row + 0.5) / rows, -1 / 1.2) - 1);
        lengths[row] = std::min(static_cast<int>(length), rows);
        std::swap(lengths[row], lengths[bits[row] % (row + 1)]);  // a shuffle
    }
    return lengths;
}

// `kind` is one of kKinds.
inline HostMatrix generate(const std::string& kind, int rows) {
    if (kind == "banded") return bandedMatrix(rows);
    if (kind == "power-law") return randomMatrix(powerLawLengths(rows), rows);
    return randomMatrix(std::vector<int>(rows, std::min(16, rows)), rows);
}

}  // namespace sparse
