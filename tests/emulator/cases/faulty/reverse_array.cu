// Reverses an array through shared memory.
#include <stdio.h>

#define N 256

__global__ void reverse(int* data) {
    __shared__ int copy[N];
    int t = threadIdx.x;
    copy[t] = data[t];          // FAULT: shared race (missing first barrier)
    data[t] = copy[N - 1 - t];  // FAULT: shared race (missing first barrier)
}

int main(void) {
    int h[N], *d;
    for (int i = 0; i < N; i++) h[i] = i;
    cudaMalloc(&d, sizeof(h));
    cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice);
    reverse<<<1, N>>>(d);
    cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
    printf("first %d, last %d\n", h[0], h[N - 1]);
    cudaFree(d);
    return 0;
}

// Expect race-on-shared-memory
