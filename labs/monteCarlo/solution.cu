#include <curand_kernel.h>

constexpr int kThreads = 128;

__global__ void walk(int walkers, int steps, float upChance, unsigned seed, int* positions) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= walkers) return;

    // All walkers have the same seed, and each has its own subsequence.
    curandStatePhilox4_32_10_t state;
    curand_init(seed, i, 0, &state);

    int position = 0;
    for (int step = 0; step < steps; ++step) {
        position += curand_uniform(&state) <= upChance ? 1 : -1;
    }
    positions[i] = position;
}

// `positions` is on the GPU.
void randomWalks(int walkers, int steps, float upChance, unsigned seed, int* positions) {
    const int blocks = (walkers + kThreads - 1) / kThreads;
    walk<<<blocks, kThreads>>>(walkers, steps, upChance, seed, positions);
}
