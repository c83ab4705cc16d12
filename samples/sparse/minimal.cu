// Build and run:  nvcc minimal.cu -o sparse && ./sparse
#include <cstdio>
#include <cstdlib>
#include <vector>

// y = A x, with a thread for each row. Only the nonzeros of A are stored, row after row.
__global__ void spmv(int rows, const int* rowStart, const int* columns, const float* values,
                     const float* x, float* y) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;

    float sum = 0;
    for (int i = rowStart[row]; i < rowStart[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

template <typename T>
T* copyToDevice(const std::vector<T>& host) {
    T* device = nullptr;
    CHECK(cudaMalloc(&device, host.size() * sizeof(T)));
    CHECK(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

int main() {
    //     5 0 0 1         1          9
    // A = 0 0 0 0     x = 2    A x = 0
    //     2 3 0 4         3         24
    //     0 0 6 0         4         18
    const int rows = 4;
    int* rowStart = copyToDevice<int>({0, 2, 2, 5, 6});
    int* columns = copyToDevice<int>({0, 3, 0, 1, 3, 2});
    float* values = copyToDevice<float>({5, 1, 2, 3, 4, 6});
    float* x = copyToDevice<float>({1, 2, 3, 4});
    float* y = nullptr;
    CHECK(cudaMalloc(&y, rows * sizeof(float)));

    const int threads = 256;
    spmv<<<(rows + threads - 1) / threads, threads>>>(rows, rowStart, columns, values, x, y);
    CHECK(cudaGetLastError());

    float result[rows];
    CHECK(cudaMemcpy(result, y, sizeof(result), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(rowStart));
    CHECK(cudaFree(columns));
    CHECK(cudaFree(values));
    CHECK(cudaFree(x));
    CHECK(cudaFree(y));

    const float expected[rows] = {9, 0, 24, 18};
    int wrong = 0;
    for (int row = 0; row < rows; ++row) wrong += result[row] != expected[row];
    printf("%d of %d rows are wrong\n", wrong, rows);
    return wrong == 0 ? 0 : 1;
}
