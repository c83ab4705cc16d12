void findAbove(int n, float threshold, const float* values, int* count, int* positions) {
    *count = 0;
    for (int i = 0; i < n; ++i) {
        if (values[i] > threshold) positions[(*count)++] = i;
    }
}
