// Build and run:  nvcc minimal.cu -o scalarMultiply && ./scalarMultiply
#include <cstdio>
#include <cstdlib>

__global__ void multiply(float* value, float factor) {
    *value *= factor;
}

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
    exit(1);
}

int main() {
    const float factor = 1.02f;
    float fromGpu = 1.0f;
    float fromCpu = 1.0f;

    // The GPU has memory of its own. The CPU may hold this address, but not read through it.
    float* onDevice = nullptr;
    check(cudaMalloc(&onDevice, sizeof(float)));

    for (int step = 1; step <= 10; ++step) {
        check(cudaMemcpy(onDevice, &fromGpu, sizeof(float), cudaMemcpyHostToDevice));
        multiply<<<1, 1>>>(onDevice, factor);
        check(cudaGetLastError());
        check(cudaMemcpy(&fromGpu, onDevice, sizeof(float), cudaMemcpyDeviceToHost));

        fromCpu *= factor;
        printf("step %2d: GPU %.12f, CPU %.12f\n", step, fromGpu, fromCpu);
    }

    check(cudaFree(onDevice));
    return fromGpu == fromCpu ? 0 : 1;
}
