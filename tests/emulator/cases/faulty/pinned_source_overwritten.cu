#include <cstdio>

__global__ void goalDifference(const int* scored, const int* conceded, int* diff) {
    diff[threadIdx.x] = scored[threadIdx.x] - conceded[threadIdx.x];
}

int main() {
    const int TEAMS = 20;
    const size_t SIZE = TEAMS * sizeof(int);
    int *staging, *dScored, *dConceded, *dDiff;
    cudaMallocHost(&staging, SIZE);
    cudaMalloc(&dScored, SIZE);
    cudaMalloc(&dConceded, SIZE);
    cudaMalloc(&dDiff, SIZE);
    cudaStream_t league;
    cudaStreamCreate(&league);

    for (int t = 0; t < TEAMS; t++) staging[t] = 90 - 3 * t;
    cudaMemcpyAsync(dScored, staging, SIZE, cudaMemcpyHostToDevice, league);  // FAULT
    for (int t = 0; t < TEAMS; t++) staging[t] = 25 + 2 * t;                  // FAULT
    cudaMemcpyAsync(dConceded, staging, SIZE, cudaMemcpyHostToDevice, league);
    goalDifference<<<1, TEAMS, 0, league>>>(dScored, dConceded, dDiff);
    cudaStreamSynchronize(league);

    int diff[TEAMS];
    cudaMemcpy(diff, dDiff, SIZE, cudaMemcpyDeviceToHost);
    printf("top %+d, bottom %+d\n", diff[0], diff[TEAMS - 1]);
    cudaStreamDestroy(league);
    cudaFreeHost(staging);
    cudaFree(dScored);
    cudaFree(dConceded);
    cudaFree(dDiff);
}

// Expect missing-wait-on-the-host: cudaStreamSynchronize
