#include "problem.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "app/random.hpp"

namespace attention {

HostInputs randomInputs(const Shape& shape, float largestQ) {
    const auto generate = [&](uint64_t seed, float largest) {
        std::vector<float> values = primer::app::randomFloats(shape.elements(), seed);
        for (float& value : values) value = __half2float(__float2half(value * largest));
        return values;
    };
    return {shape, generate(1, largestQ), generate(2, 1), generate(3, 1)};
}

namespace {

// `row` counts through the queries of all the heads.
ExpectedRow referenceRow(const HostInputs& in, size_t row) {
    const size_t width = in.shape.width;
    const size_t query = row % in.shape.length;
    const float* q = &in.q[row * width];
    const float* k = &in.k[(row - query) * width];
    const float* v = &in.v[(row - query) * width];

    std::vector<double> weights(in.shape.causal ? query + 1 : in.shape.length);
    for (size_t key = 0; key < weights.size(); ++key) {
        double score = 0;
        for (size_t i = 0; i < width; ++i) score += double{q[i]} * k[key * width + i];
        weights[key] = score / std::sqrt(in.shape.width);
    }
    const double maximum = *std::max_element(weights.begin(), weights.end());
    double sum = 0;
    for (double& weight : weights) {
        weight = std::exp(weight - maximum);
        sum += weight;
    }

    // Each weight is rounded to a half, and so is the result. Each rounding can cost 2^-11 of the
    // terms' magnitudes. A third 2^-11 covers the arithmetic in float, and 2^-24 the tiniest half.
    ExpectedRow expected{row * width, std::vector<double>(width),
                         std::vector<double>(width, 0x1p-24)};
    double* values = expected.values.data();
    double* tolerances = expected.tolerances.data();
    for (size_t key = 0; key < weights.size(); ++key) {
        const double weight = weights[key] / sum;
        for (size_t i = 0; i < width; ++i) {
            const double term = weight * v[key * width + i];
            values[i] += term;
            tolerances[i] += 3 * 0x1p-11 * std::abs(term);
        }
    }
    return expected;
}

}  // namespace

std::vector<ExpectedRow> reference(const HostInputs& in) {
    const size_t rows = size_t(in.shape.heads) * in.shape.length;
    const size_t affordable = std::max<size_t>(64, (1 << 21) / in.shape.length);
    std::vector<ExpectedRow> expected;
    std::mt19937_64 random(1);
    for (size_t n = 0; n < std::min(rows, affordable); ++n) {
        const size_t sampled = n == 0 ? 0 : n == 1 ? rows - 1 : random() % rows;
        expected.push_back(referenceRow(in, rows <= affordable ? n : sampled));
    }
    return expected;
}

primer::Verdict check(const std::vector<float>& out, const std::vector<ExpectedRow>& rows) {
    for (const ExpectedRow& row : rows) {
        for (size_t i = 0; i < row.values.size(); ++i) {
            if (!primer::isClose(out[row.first + i], row.values[i], row.tolerances[i]))
                return primer::mismatch(row.first + i, out[row.first + i], row.values[i]);
        }
    }
    // This finds any element that was never written, in the other rows too.
    const auto odd =
        std::find_if(out.begin(), out.end(), [](float x) { return !std::isfinite(x); });
    if (odd == out.end()) return {};
    return {false, "the value at index " + std::to_string(odd - out.begin()) + " is not finite"};
}

}  // namespace attention
