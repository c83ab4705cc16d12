// The division drops the last, partly filled block.
// Diagnosis: tail-missing

__global__ void saxpyKernel(int n, float a, const float* x, float* y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(int n, float a, const float* x, float* y) {
    const int threads = 256;
    const int blocks = n / threads;
    saxpyKernel<<<blocks, threads>>>(n, a, x, y);
}
