void squaredLengths(int n, const float* x, const float* y, float* squares) {
    for (int i = 0; i < n; ++i) squares[i] = x[i] * x[i] + y[i] * y[i];
}
