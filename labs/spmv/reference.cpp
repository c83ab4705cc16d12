void sparseMultiply(int rows, const int* rowStart, const int* columns, const float* values,
                    const float* x, float* y) {
    for (int row = 0; row < rows; ++row) {
        double sum = 0;
        for (int entry = rowStart[row]; entry < rowStart[row + 1]; ++entry)
            sum += static_cast<double>(values[entry]) * x[columns[entry]];
        y[row] = static_cast<float>(sum);
    }
}
