// The right answer, in plain C++. Students can read this file.
void scale(int n, float factor, const float* in, float* out) {
    for (int i = 0; i < n; ++i) out[i] = factor * in[i];
}
