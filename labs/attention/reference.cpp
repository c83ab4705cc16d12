#include <algorithm>
#include <cmath>
#include <vector>

void windowAttention(int length, int window, const float* q, const float* k, const float* v,
                     float* out) {
    constexpr int kWidth = 32;
    for (int query = 0; query < length; ++query) {
        const int first = std::max(0, query - window + 1);
        std::vector<double> scores(query + 1 - first);
        for (int key = first; key <= query; ++key) {
            for (int i = 0; i < kWidth; ++i)
                scores[key - first] +=
                    q[query * kWidth + i] / std::sqrt(kWidth) * k[key * kWidth + i];
        }
        const double maximum = *std::max_element(scores.begin(), scores.end());
        for (int i = 0; i < kWidth; ++i) {
            double sumOfWeights = 0;
            double sumOfValues = 0;
            for (int key = first; key <= query; ++key) {
                const double weight = std::exp(scores[key - first] - maximum);
                sumOfWeights += weight;
                sumOfValues += weight * v[key * kWidth + i];
            }
            out[query * kWidth + i] = static_cast<float>(sumOfValues / sumOfWeights);
        }
    }
}
