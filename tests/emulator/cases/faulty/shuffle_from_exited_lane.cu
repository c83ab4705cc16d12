#include <cstdio>
__global__ void rowMax(const float* x, int n, float* out) {
    if (threadIdx.x >= n) return;
    float v = x[threadIdx.x];
    for (int o = 16; o > 0; o /= 2) v = fmaxf(v, __shfl_down_sync(0xffffffff, v, o));  // FAULT

    if (threadIdx.x == 0) *out = v;
}
int main() {
    float* x;
    cudaMallocManaged(&x, 21 * sizeof(float));
    for (int i = 0; i < 20; ++i) x[i] = -1.0f - i;
    rowMax<<<1, 32>>>(x, 20, x + 20);
    cudaDeviceSynchronize();
    printf("max %g, should be -1\n", x[20]);
}

// Expect shuffle-from-an-absent-lane: lane 20
