void smooth(int n, const float* in, float* out) {
    for (int i = 0; i < n; ++i) {
        float sum = 0;
        for (int j = i - 3; j <= i + 3; ++j) sum += in[j < 0 ? 0 : j >= n ? n - 1 : j];
        out[i] = sum / 7;
    }
}
