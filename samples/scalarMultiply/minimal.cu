// Build and run:  nvcc minimal.cu -o scalarMultiply && ./scalarMultiply
#include <cstdio>
#include <cstdlib>

__global__ void multiply(float* value, float factor) {
    *value *= factor;
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const float factor = 1.02f;
    float fromGpu = 1.0f;
    float fromCpu = 1.0f;

    // The GPU has memory of its own. The CPU can hold this pointer, but cannot dereference it.
    float* onDevice = nullptr;
    CHECK(cudaMalloc(&onDevice, sizeof(float)));

    for (int step = 1; step <= 10; ++step) {
        CHECK(cudaMemcpy(onDevice, &fromGpu, sizeof(float), cudaMemcpyHostToDevice));
        multiply<<<1, 1>>>(onDevice, factor);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(&fromGpu, onDevice, sizeof(float), cudaMemcpyDeviceToHost));

        fromCpu *= factor;
        printf("step %2d: GPU %.12f, CPU %.12f\n", step, fromGpu, fromCpu);
    }

    CHECK(cudaFree(onDevice));
    return fromGpu == fromCpu ? 0 : 1;
}
