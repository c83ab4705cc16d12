// Test data, the softmax in double on the CPU, and the comparison with it.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include "app/random.hpp"
#include "primer/compare.hpp"

namespace softmax {

// Between 992 and 1008, where a plain exp overflows. About one value in 16 is masked.
inline std::vector<float> randomScores(size_t count, uint64_t seed) {
    return primer::app::randomValues<float>(count, seed, [](uint32_t bits) {
        return bits >> 28 == 0 ? -INFINITY : 992 + static_cast<float>(bits % (1 << 28)) / (1 << 24);
    });
}

inline std::vector<float> reference(std::vector<float> matrix, size_t columns) {
    std::vector<double> weights(columns);
    for (size_t start = 0; start < matrix.size(); start += columns) {
        float* row = &matrix[start];
        const double maximum = std::max(-FLT_MAX, *std::max_element(row, row + columns));
        double sum = 0;
        for (size_t i = 0; i < columns; ++i) {
            weights[i] = std::exp(row[i] - maximum);
            sum += weights[i];
        }
        for (size_t i = 0; i < columns; ++i)
            row[i] = sum == 0 ? 0 : static_cast<float>(weights[i] / sum);
    }
    return matrix;
}

// The first term covers the hardware's exp, which is worst for the smallest results. The second
// covers the rounding in a thread's share of the sum.
inline double relativeTolerance(size_t columns) {
    return (200 + static_cast<double>(columns) / 256) * FLT_EPSILON;
}

// The tolerance must be relative. In a long row every result is tiny, so an absolute tolerance
// would accept an output of all zeros.
inline primer::Verdict check(const std::vector<float>& actual, const std::vector<float>& expected,
                             size_t columns) {
    if (actual.size() != expected.size()) return primer::compare(actual, expected);
    const double relative = relativeTolerance(columns);
    for (size_t i = 0; i < actual.size(); ++i) {
        // Below FLT_MIN, a float has too few digits for any relative tolerance.
        if (!primer::isClose(actual[i], expected[i], relative * expected[i] + FLT_MIN))
            return primer::mismatch(i, actual[i], expected[i]);
    }
    return {};
}

}  // namespace softmax
