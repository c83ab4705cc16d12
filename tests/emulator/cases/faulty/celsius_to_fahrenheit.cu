// Converts a list of temperatures.
#include <stdio.h>
#include <stdlib.h>

__global__ void convert(const float* celsius, float* fahrenheit, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) fahrenheit[i] = celsius[i] * 1.8f + 32.0f;  // FAULT: host pointer used in a kernel
}

int main() {
    int n = 200;
    size_t bytes = n * sizeof(float);
    float *h_c = (float*)malloc(bytes), *h_f = (float*)calloc(n, sizeof(float));
    for (int i = 0; i < n; i++) h_c[i] = i - 50;
    float *d_c, *d_f;
    cudaMalloc(&d_c, bytes);
    cudaMalloc(&d_f, bytes);
    cudaMemcpy(d_c, h_c, bytes, cudaMemcpyHostToDevice);
    convert<<<2, 128>>>(h_c, d_f, n);  // FAULT: host pointer used in a kernel
    cudaMemcpy(h_f, d_f, bytes, cudaMemcpyDeviceToHost);
    printf("%.0f C is %.0f F\n", h_c[150], h_f[150]);
    cudaFree(d_c);
    cudaFree(d_f);
    free(h_c);
    free(h_f);
    return 0;
}

// Expect host-pointer-used-in-a-kernel
