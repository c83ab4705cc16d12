// Histogram, best score, lowest scaled score and total of a list of exam scores.
#include <cstdio>
#include <vector>

struct Stats {
    unsigned bins[10];
    int best;
    float lowest;
    float total;
};

__device__ void atomicMinFloat(float* address, float value) {
    int* word = (int*)address;
    int seen = atomicAdd(word, 0), assumed;
    do {
        assumed = seen;
        seen = atomicCAS(word, assumed, __float_as_int(fminf(value, __int_as_float(assumed))));
    } while (seen != assumed);
}

__global__ void summarise(const int* score, int n, Stats* stats) {
    __shared__ unsigned local[10];
    if (threadIdx.x < 10) local[threadIdx.x] = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(&local[min(score[i] / 10, 9)], 1u);
        atomicMax(&stats->best, score[i]);
        atomicMinFloat(&stats->lowest, score[i] * 0.25f);
        atomicAdd(&stats->total, score[i] * 0.5f);
    }
    __syncthreads();
    if (threadIdx.x < 10) atomicAdd(&stats->bins[threadIdx.x], local[threadIdx.x]);
}

int main() {
    const int n = 1500;
    std::vector<int> score(n);
    for (int i = 0; i < n; i++) score[i] = 7 + (i * i + 3 * i) % 94;
    Stats stats = {{0}, 0, 1000.0f, 0.0f}, *dStats;
    int* dScore;
    cudaMalloc(&dScore, n * sizeof(int));
    cudaMalloc(&dStats, sizeof(Stats));
    cudaMemcpy(dScore, score.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(dStats, &stats, sizeof(Stats), cudaMemcpyHostToDevice);
    summarise<<<(n + 127) / 128, 128>>>(dScore, n, dStats);
    cudaMemcpy(&stats, dStats, sizeof(Stats), cudaMemcpyDeviceToHost);
    for (unsigned count : stats.bins) printf("%u ", count);
    printf("\nbest %d, lowest %.2f, half total %.1f\n", stats.best, stats.lowest, stats.total);
    cudaFree(dScore);
    cudaFree(dStats);
    return 0;
}
