// Every block works on the first 256 elements.
// Diagnosis: first-block-only

__global__ void multiply(int n, float factor, const float* in, float* out) {
    const int i = threadIdx.x;
    if (i < n) out[i] = factor * in[i];
}

void scale(int n, float factor, const float* in, float* out) {
    multiply<<<(n + 255) / 256, 256>>>(n, factor, in, out);
}
