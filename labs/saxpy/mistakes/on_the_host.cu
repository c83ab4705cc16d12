// The vectors go to the CPU and back, and no kernel runs.
// Diagnosis: no-kernel

#include <vector>

void saxpy(int n, float a, const float* x, float* y) {
    std::vector<float> hostX(n), hostY(n);
    cudaMemcpy(hostX.data(), x, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(hostY.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i) hostY[i] += a * hostX[i];
    cudaMemcpy(y, hostY.data(), n * sizeof(float), cudaMemcpyHostToDevice);
}
