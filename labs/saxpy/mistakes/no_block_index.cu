// Every block works on the first 256 elements.
// Diagnosis: first-block-only

__global__ void saxpyKernel(int n, float a, const float* x, float* y) {
    const int i = threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(int n, float a, const float* x, float* y) {
    const int threads = 256;
    const int blocks = (n + threads - 1) / threads;
    saxpyKernel<<<blocks, threads>>>(n, a, x, y);
}
