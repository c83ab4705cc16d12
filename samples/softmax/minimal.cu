// Build and run:  nvcc minimal.cu -o softmax && ./softmax
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// Each thread turns one row of scores into positive weights that add up to 1.
__global__ void softmax(const float* in, float* out, int rows, int columns) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    const float* scores = in + row * columns;

    // exp overflows above 88. Subtracting the maximum prevents that, and leaves the result the
    // same.
    float maximum = scores[0];
    for (int i = 1; i < columns; ++i) maximum = fmaxf(maximum, scores[i]);
    float sum = 0;
    for (int i = 0; i < columns; ++i) sum += expf(scores[i] - maximum);
    for (int i = 0; i < columns; ++i) out[row * columns + i] = expf(scores[i] - maximum) / sum;
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int rows = 300;
    const int columns = 50;
    const int size = rows * columns;
    const size_t bytes = size * sizeof(float);
    std::vector<float> in(size), out(size);
    for (int i = 0; i < size; ++i) in[i] = 100.0f + i % 13;

    float *deviceIn = nullptr, *deviceOut = nullptr;
    CHECK(cudaMalloc(&deviceIn, bytes));
    CHECK(cudaMalloc(&deviceOut, bytes));
    CHECK(cudaMemcpy(deviceIn, in.data(), bytes, cudaMemcpyHostToDevice));

    const int threads = 128;
    softmax<<<(rows + threads - 1) / threads, threads>>>(deviceIn, deviceOut, rows, columns);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(out.data(), deviceOut, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceIn));
    CHECK(cudaFree(deviceOut));

    // A double has room for exp(112), so the CPU can use the formula as it is written.
    int wrong = 0;
    for (int start = 0; start < size; start += columns) {
        double sum = 0;
        for (int i = start; i < start + columns; ++i) sum += exp(double(in[i]));
        for (int i = start; i < start + columns; ++i) {
            const double expected = exp(double(in[i])) / sum;
            wrong += !(fabs(out[i] - expected) <= 1e-5 * expected);  // written so that NaN fails
        }
    }
    printf("%d of %d weights are wrong\n", wrong, size);
    return wrong == 0 ? 0 : 1;
}
