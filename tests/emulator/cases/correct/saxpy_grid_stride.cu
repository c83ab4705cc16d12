// SAXPY with a grid-stride loop, so any <<<blocks, threads>>> gives the same answer.
#include <stdio.h>

#define N 10007

__global__ void saxpy(int n, float a, const float* x, float* y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] = fminf(a * x[i] + y[i], 200.0f);
}

int main(void) {
    static float x[N], y[N];
    for (int i = 0; i < N; i++) {
        x[i] = (float)(i % 97);
        y[i] = (float)(i % 13);
    }
    float *d_x, *d_y;
    cudaMalloc((void**)&d_x, sizeof(x));
    cudaMalloc((void**)&d_y, sizeof(y));
    cudaMemcpy(d_x, x, sizeof(x), cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, y, sizeof(y), cudaMemcpyHostToDevice);

    int blocks = min(12, (N + 127) / 128);
    printf("running saxpy<<<%d, 128>>>(...)\n", blocks);
    saxpy<<<blocks, 128>>>(N, 2.5f, d_x, d_y);
    /* saxpy<<<1, 1>>>(N, 2.5f, d_x, d_y); is the serial version */
    cudaMemcpy(y, d_y, sizeof(y), cudaMemcpyDeviceToHost);

    double sum = 0;
    for (int i = 0; i < N; i++) sum += y[i];
    printf("sum %.1f, y[1] %.1f, last %.1f\n", sum, y[1], y[N - 1]);
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
