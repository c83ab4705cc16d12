// Bakery: three steps in three streams. The middle one uses the default stream.
#include <cstdio>

__global__ void weighFlour(int* g) {
    g[threadIdx.x] = 500 + 10 * threadIdx.x;
}
__global__ void addWater(int* g) {
    g[threadIdx.x] += g[threadIdx.x] * 6 / 10;
}
__global__ void cutRolls(const int* g, int* rolls) {
    rolls[threadIdx.x] = g[threadIdx.x] / 80;
}

int main() {
    const int BOWLS = 48;
    int *d_grams, *d_rolls;
    int rolls[BOWLS];
    cudaMalloc((void**)&d_grams, sizeof rolls);
    cudaMalloc((void**)&d_rolls, sizeof rolls);
    cudaStream_t early, late;
    cudaStreamCreate(&early);
    cudaStreamCreate(&late);

    weighFlour<<<1, BOWLS, 0, early>>>(d_grams);
    addWater<<<1, BOWLS>>>(d_grams);
    cutRolls<<<1, BOWLS, 0, late>>>(d_grams, d_rolls);
    cudaMemcpy(rolls, d_rolls, sizeof rolls, cudaMemcpyDeviceToHost);

    printf("first bowl %d rolls\nlast bowl %d rolls\n", rolls[0], rolls[BOWLS - 1]);
    cudaStreamDestroy(early);
    cudaStreamDestroy(late);
    cudaFree(d_grams);
    cudaFree(d_rolls);
    return 0;
}
