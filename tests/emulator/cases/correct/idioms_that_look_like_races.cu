// Patterns from textbooks that share memory without a barrier, and are right all the same.
#include <cstdio>

__device__ int found, lock, guarded;
__device__ double total;
__managed__ int best;

__device__ void addDouble(double* address, double value) {
    auto* word = reinterpret_cast<unsigned long long*>(address);
    unsigned long long old = *word, assumed;
    do {
        assumed = old;
        old = atomicCAS(word, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (assumed != old);
}

__global__ void idioms(unsigned char* bytes) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 7 == 0) found = 1;
    addDouble(&total, i);
    if (i * 13 % 101 > best) atomicMax(&best, i * 13 % 101);
    bytes[i] = i;
    if (i % 16 != 0) return;
    while (atomicCAS(&lock, 0, 1) != 0) continue;
    __threadfence();
    guarded += 1;
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void handOver(volatile int* flag, volatile int* message) {
    if (threadIdx.x == 0) {
        while (*flag == 0) continue;
        __threadfence();
        printf("message %d\n", *message);
    } else if (threadIdx.x == 40) {
        *message = 42;
        __threadfence();
        *flag = 1;
    }
}

__global__ void leaveEarly(int n) {
    __shared__ int values[64];
    if (threadIdx.x >= n) return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) printf("last %d\n", values[n - 1]);
}

int main() {
    unsigned char* bytes;
    int* words;
    cudaMalloc(&bytes, 192);
    cudaMalloc(&words, 2 * sizeof(int));
    cudaMemset(words, 0, 2 * sizeof(int));
    idioms<<<3, 64>>>(bytes);
    handOver<<<1, 64>>>(words, words + 1);
    cudaDeviceSynchronize();
    leaveEarly<<<1, 64>>>(40);
    int anyFound, count;
    double sum;
    cudaMemcpyFromSymbol(&anyFound, found, sizeof(int));
    cudaMemcpyFromSymbol(&count, guarded, sizeof(int));
    cudaMemcpyFromSymbol(&sum, total, sizeof(double));
    printf("found %d, count %d, sum %.0f, best %d\n", anyFound, count, sum, best);
}
