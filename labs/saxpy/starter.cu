__global__ void saxpyKernel(int n, float a, const float* x, float* y) {
    const int i = threadIdx.x;  // TODO 1: this is right only in the first block

    y[i] = a * x[i] + y[i];  // TODO 2: what if there is no such element?
}

// `x` and `y` are on the GPU.
void saxpy(int n, float a, const float* x, float* y) {
    const int threads = 256;
    const int blocks = 1;  // TODO 3: enough to cover n elements
    saxpyKernel<<<blocks, threads>>>(n, a, x, y);
}
