void leakyRelu(int n, int /*blocks*/, int /*threads*/, const float* in, float* out) {
    for (int i = 0; i < n; ++i) out[i] = in[i] < 0 ? in[i] / 4 : in[i];
}
