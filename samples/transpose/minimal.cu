// Build and run:  nvcc minimal.cu -o transpose && ./transpose
#include <cstdio>
#include <cstdlib>
#include <vector>

// A 2D grid has a thread for each element: x counts columns, and y counts rows.
__global__ void transpose(const float* in, float* out, int rows, int columns) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;

    // A matrix is stored row after row. The rows of `out` are `rows` long.
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int rows = 200;
    const int columns = 304;
    const size_t bytes = rows * columns * sizeof(float);
    std::vector<float> in(rows * columns), out(rows * columns);
    for (int i = 0; i < rows * columns; ++i) in[i] = i;

    float *deviceIn = nullptr, *deviceOut = nullptr;
    CHECK(cudaMalloc(&deviceIn, bytes));
    CHECK(cudaMalloc(&deviceOut, bytes));
    CHECK(cudaMemcpy(deviceIn, in.data(), bytes, cudaMemcpyHostToDevice));

    // Round up in both directions, so that the grid covers the whole matrix.
    const dim3 threads(32, 8);
    const dim3 blocks((columns + threads.x - 1) / threads.x, (rows + threads.y - 1) / threads.y);
    transpose<<<blocks, threads>>>(deviceIn, deviceOut, rows, columns);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(out.data(), deviceOut, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceIn));
    CHECK(cudaFree(deviceOut));

    int wrong = 0;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column)
            wrong += out[column * rows + row] != in[row * columns + column];
    }
    printf("%d of %d elements are wrong\n", wrong, rows * columns);
    return wrong == 0 ? 0 : 1;
}
