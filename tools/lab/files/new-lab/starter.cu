// `in` and `out` are on the GPU.
void scale(int n, float factor, const float* in, float* out) {
    // TODO: write a kernel, and launch it.
}
