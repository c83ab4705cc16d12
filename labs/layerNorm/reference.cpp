#include <cmath>

void layerNorm(int rows, int columns, const float* x, const float* scale, const float* shift,
               float* y) {
    for (int row = 0; row < rows; ++row, x += columns, y += columns) {
        double mean = 0;
        for (int i = 0; i < columns; ++i) mean += x[i];
        mean /= columns;
        double squares = 0;
        for (int i = 0; i < columns; ++i) squares += (x[i] - mean) * (x[i] - mean);
        const double deviation = std::sqrt(squares / columns + 1e-5);
        for (int i = 0; i < columns; ++i)
            y[i] = static_cast<float>((x[i] - mean) / deviation * scale[i] + shift[i]);
    }
}
