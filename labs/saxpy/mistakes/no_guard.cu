// The threads past the end are not kept out.
// Diagnosis: out-of-bounds-global-read

__global__ void saxpyKernel(int n, float a, const float* x, float* y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + y[i];
}

void saxpy(int n, float a, const float* x, float* y) {
    const int threads = 256;
    const int blocks = (n + threads - 1) / threads;
    saxpyKernel<<<blocks, threads>>>(n, a, x, y);
}
