// Sum 128 weights. The first warp finishes the tree alone.
#include <cstdio>

constexpr int kCount = 128;

__global__ void totalWeight(const int* weight, int* total) {
    __shared__ int tree[kCount];
    const int t = threadIdx.x;
    tree[t] = weight[t];
    __syncthreads();
    if (t < 64) tree[t] += tree[t + 64];
    __syncthreads();
    if (t >= 32) return;
    volatile int* live = tree;
    for (int gap = 32; gap > 0; gap /= 2) live[t] += live[t + gap]; // FAULT
    if (t == 0) *total = live[0];
}

int main() {
    int weight[kCount], total = 0, *d_weight, *d_total;
    for (int i = 0; i < kCount; i++) weight[i] = 3 + i * 5 % 17;
    cudaMalloc(&d_weight, sizeof weight);
    cudaMalloc(&d_total, sizeof total);
    cudaMemcpy(d_weight, weight, sizeof weight, cudaMemcpyHostToDevice);
    totalWeight<<<1, kCount>>>(d_weight, d_total);
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("total %d\n", total);
    cudaFree(d_weight);
    cudaFree(d_total);
}

// Expect race-on-shared-memory: __syncwarp()
