void multiplyByTranspose(int m, int n, int k, const float* a, const float* b, float* c) {
    for (int row = 0; row < m; ++row) {
        for (int column = 0; column < n; ++column) {
            float sum = 0;
            for (int j = 0; j < k; ++j) sum += a[row * k + j] * b[column * k + j];
            c[row * n + column] = sum;
        }
    }
}
