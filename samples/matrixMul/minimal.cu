// Build and run:  nvcc minimal.cu -o matrixMul && ./matrixMul
#include <cstdio>
#include <cstdlib>
#include <vector>

const int kTile = 16;

// C = A B for square matrices. A block computes one tile of C, and a thread one element of that.
__global__ void multiply(const float* a, const float* b, float* c, int side) {
    __shared__ float tileOfA[kTile][kTile];
    __shared__ float tileOfB[kTile][kTile];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int column = blockIdx.x * kTile + x;
    const int row = blockIdx.y * kTile + y;

    float sum = 0;
    for (int start = 0; start < side; start += kTile) {
        // Each thread loads one element of each tile. Zeros past the edges add nothing to the sum.
        tileOfA[y][x] = row < side && start + x < side ? a[row * side + start + x] : 0;
        tileOfB[y][x] = start + y < side && column < side ? b[(start + y) * side + column] : 0;
        __syncthreads();  // both tiles are now complete

        for (int k = 0; k < kTile; ++k) sum += tileOfA[y][k] * tileOfB[k][x];
        __syncthreads();  // every thread has finished with them, so they can be replaced
    }
    if (row < side && column < side) c[row * side + column] = sum;
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int side = 100;
    const size_t bytes = side * side * sizeof(float);
    std::vector<float> a(side * side), b(side * side), c(side * side);
    for (int i = 0; i < side * side; ++i) {
        a[i] = i % 7;  // with small whole numbers, floats are exact
        b[i] = i % 11;
    }

    float *deviceA = nullptr, *deviceB = nullptr, *deviceC = nullptr;
    CHECK(cudaMalloc(&deviceA, bytes));
    CHECK(cudaMalloc(&deviceB, bytes));
    CHECK(cudaMalloc(&deviceC, bytes));
    CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

    const int tiles = (side + kTile - 1) / kTile;
    multiply<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(deviceA, deviceB, deviceC, side);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(c.data(), deviceC, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceA));
    CHECK(cudaFree(deviceB));
    CHECK(cudaFree(deviceC));

    int wrong = 0;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            float sum = 0;
            for (int k = 0; k < side; ++k) sum += a[row * side + k] * b[k * side + column];
            wrong += c[row * side + column] != sum;
        }
    }
    printf("%d of %d elements are wrong\n", wrong, side * side);
    return wrong == 0 ? 0 : 1;
}
