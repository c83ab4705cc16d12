// All threads draw from the first state, and not from their own.
#include <curand_kernel.h>

__global__ void setup(curandState* states) {
    curand_init(1, threadIdx.x, 0, &states[threadIdx.x]);
}

__global__ void draw(curandState* states, float* numbers) {
    numbers[threadIdx.x] = curand_uniform(states);  // FAULT
}

int main() {
    curandState* states;
    float* numbers;
    cudaMalloc(&states, 64 * sizeof(curandState));
    cudaMalloc(&numbers, 64 * sizeof(float));
    setup<<<1, 64>>>(states);
    draw<<<1, 64>>>(states, numbers);
    return cudaDeviceSynchronize();
}

// Expect race-on-global-memory
