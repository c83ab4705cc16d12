void differences(int n, const float* in, float* out) {
    out[0] = in[0];
    for (int i = 1; i < n; ++i) out[i] = in[i] - in[i - 1];
}
