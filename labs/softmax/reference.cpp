#include <algorithm>
#include <cmath>

void paddedSoftmax(int rows, int columns, float temperature, const int* lengths,
                   const float* scores, float* weights) {
    for (int row = 0; row < rows; ++row, scores += columns, weights += columns) {
        const double maximum = *std::max_element(scores, scores + lengths[row]);
        const auto term = [&](int i) {
            return i < lengths[row] ? std::exp((scores[i] - maximum) / temperature) : 0;
        };
        double sum = 0;
        for (int i = 0; i < columns; ++i) sum += term(i);
        for (int i = 0; i < columns; ++i) weights[i] = static_cast<float>(term(i) / sum);
    }
}
