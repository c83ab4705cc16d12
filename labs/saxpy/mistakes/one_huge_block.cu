// One block cannot hold a thread for every element.
// Diagnosis: launch-refused

__global__ void saxpyKernel(int n, float a, const float* x, float* y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(int n, float a, const float* x, float* y) {
    saxpyKernel<<<1, n>>>(n, a, x, y);
}
