// The threads past the end are not kept out.
// Diagnosis: out-of-bounds-global-read

__global__ void multiply(int n, float factor, const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = factor * in[i];
}

void scale(int n, float factor, const float* in, float* out) {
    multiply<<<(n + 255) / 256, 256>>>(n, factor, in, out);
}
