void dotProduct(int n, const float* x, const float* y, float* result) {
    *result = 0;
    for (int i = 0; i < n; ++i) *result += x[i] * y[i];
}
