#include <curand_kernel.h>

constexpr int kThreads = 128;

__global__ void walk(int walkers, int steps, float upChance, unsigned seed, int* positions) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= walkers) return;

    // TODO: start a generator for this walker, and take the steps.
    positions[i] = 0;
}

// `positions` is on the GPU.
void randomWalks(int walkers, int steps, float upChance, unsigned seed, int* positions) {
    const int blocks = (walkers + kThreads - 1) / kThreads;
    walk<<<blocks, kThreads>>>(walkers, steps, upChance, seed, positions);
}
