// Drops the first element: loads start one element past alignment, stores are aligned.
#include <stdio.h>

#define N 8192

__global__ void shiftLeft(const int* in, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i + 1];
}

int main() {
    static int in[N + 1], out[N];
    for (int i = 0; i <= N; i++) in[i] = i % 59;
    int *d_in, *d_out;
    cudaMalloc(&d_in, sizeof(in));
    cudaMalloc(&d_out, sizeof(out));
    cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
    shiftLeft<<<N / 128, 128>>>(d_in, d_out);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    int sum = 0;
    for (int i = 0; i < N; i++) sum += out[i];
    printf("sum %d\n", sum);
    cudaFree(d_in);
    cudaFree(d_out);
    return 0;
}
