// Sums 64 numbers, trusting the lanes of the last warp to stay in step.
#include <cstdio>

__global__ void sum(int* out) {
    __shared__ int values[64];
    const int t = threadIdx.x;
    values[t] = t;
    __syncthreads();
    volatile int* v = values;
    if (t < 32) {
        for (int s = 32; s > 0; s /= 2) v[t] += v[t + s];  // FAULT: shared race
    }
    if (t == 0) *out = v[0];
}

int main() {
    int* out;
    cudaMallocManaged(&out, sizeof(int));
    sum<<<1, 64>>>(out);
    cudaDeviceSynchronize();
    printf("sum %d\n", *out);
}

// Expect race-on-shared-memory
