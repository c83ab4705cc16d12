// Flags: -lcurand
// The count is given in bytes, as it would be to cudaMemset.
#include <curand.h>

int main() {
    const size_t bytes = 100 * sizeof(float);
    float* numbers;
    cudaMalloc(&numbers, bytes);
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandGenerateUniform(generator, numbers, bytes);  // FAULT
    curandDestroyGenerator(generator);
    return 0;
}

// Expect out-of-bounds-global-write: The call covers 1600 bytes
