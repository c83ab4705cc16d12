constexpr int kThreads = 256;

// Handles the elements from `first` up to, but not including, `end`.
__global__ void subtractPrevious(int first, int end, const float* in, float* out) {
    const int i = first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < end) out[i] = in[i] - (i > 0 ? in[i - 1] : 0);
}

// `in` and `out` are pinned host memory.
void differences(int n, const float* in, float* out) {
    float *deviceIn = nullptr, *deviceOut = nullptr;
    cudaMalloc(&deviceIn, n * sizeof(float));
    cudaMalloc(&deviceOut, n * sizeof(float));

    // TODO: this is right, but it does one thing at a time. Cut it into chunks that overlap.
    cudaMemcpy(deviceIn, in, n * sizeof(float), cudaMemcpyHostToDevice);
    subtractPrevious<<<(n + kThreads - 1) / kThreads, kThreads>>>(0, n, deviceIn, deviceOut);
    cudaMemcpy(out, deviceOut, n * sizeof(float), cudaMemcpyDeviceToHost);

    cudaFree(deviceIn);
    cudaFree(deviceOut);
}
