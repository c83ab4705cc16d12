// Checks a matrix product on the CPU without doing all of its work again.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "primer/compare.hpp"

namespace primer::app {

// C = A B, where A is rows x depth, B is depth x columns, and each is stored row after row.
struct HostProduct {
    const float* a;
    const float* b;
    const float* c;
    size_t rows;
    size_t columns;
    size_t depth;
    // How often a sum was rounded. Each time can cost FLT_EPSILON / 2 of its terms' magnitudes.
    size_t roundings = depth;
};

inline Verdict checkElement(const HostProduct& p, size_t row, size_t column, bool exact) {
    double sum = 0;
    double magnitude = 0;
    for (size_t k = 0; k < p.depth; ++k) {
        const double term = double{p.a[row * p.depth + k]} * p.b[k * p.columns + column];
        sum += term;
        magnitude += std::abs(term);
    }
    const double tolerance =
        exact ? 0 : static_cast<double>(p.roundings) * (FLT_EPSILON / 2) * magnitude;
    const size_t index = row * p.columns + column;
    return isClose(p.c[index], sum, tolerance) ? Verdict{} : mismatch(index, p.c[index], sum);
}

inline bool isSmallEnoughToCheckWhole(size_t rows, size_t columns, size_t depth) {
    return static_cast<double>(rows * columns) * static_cast<double>(depth) <= 1 << 26;
}

// Holds every element of a small product to a double reference, and 512 of a large one.
inline Verdict checkAgainstDouble(const HostProduct& p) {
    const size_t elements = p.rows * p.columns;
    const bool whole = isSmallEnoughToCheckWhole(p.rows, p.columns, p.depth) || elements <= 512;
    std::mt19937_64 random(1);
    for (size_t n = 0; n < (whole ? elements : 512); ++n) {
        const size_t index = whole ? n : random() % elements;
        Verdict verdict = checkElement(p, index / p.columns, index % p.columns, false);
        if (!verdict.passed) return verdict;
    }
    return {};
}

// Freivalds' check, for matrices of small integers: if C = A B then C x = A (B x) for every x.
// With a random x and exact arithmetic, a wrong element escapes less than once in 2^40 runs.
inline Verdict checkIntegersExactly(const HostProduct& p) {
    std::vector<uint64_t> x(p.columns);
    std::generate(x.begin(), x.end(), std::mt19937_64(2));
    const auto isSmallInteger = [](float value) {
        return std::abs(value) <= 1 << 23 && value == static_cast<float>(static_cast<int>(value));
    };
    const auto dot = [](const float* row, const std::vector<uint64_t>& vector) {
        uint64_t sum = 0;
        for (size_t i = 0; i < vector.size(); ++i)
            sum += static_cast<uint64_t>(static_cast<int64_t>(row[i])) * vector[i];
        return sum;
    };
    std::vector<uint64_t> bx(p.depth);
    for (size_t k = 0; k < p.depth; ++k) bx[k] = dot(p.b + k * p.columns, x);

    for (size_t row = 0; row < p.rows; ++row) {
        const float* c = p.c + row * p.columns;
        if (std::all_of(c, c + p.columns, isSmallInteger) &&
            dot(c, x) == dot(p.a + row * p.depth, bx))
            continue;
        for (size_t column = 0; column < p.columns; ++column) {
            Verdict verdict = checkElement(p, row, column, true);
            if (!verdict.passed) return verdict;
        }
    }
    return {};
}

}  // namespace primer::app
