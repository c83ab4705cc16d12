#include <cstdio>

__global__ void pascalRow(const int* above, int* row) {
    int k = threadIdx.x;
    row[k] = above[k] + (k > 0 ? above[k - 1] : 0);
}

int main() {
    int row[16] = {1};
    int *a, *b;
    cudaMalloc(&a, sizeof(row));
    cudaMalloc(&b, sizeof(row));
    cudaMemcpy(a, row, sizeof(row), cudaMemcpyHostToDevice);

    int *current = a, *next = b;
    for (int n = 1; n <= 10; n++) {
        pascalRow<<<1, 16>>>(current, next);
        int* old = current;
        current = next;
        next = old;
    }
    cudaMemcpy(row, current, sizeof(row), cudaMemcpyDeviceToHost);
    printf("10 choose 5 = %d\n", row[5]);

    cudaFree(a);  // FAULT
    cudaFree(b);
    cudaFree(current);  // FAULT
}

// Expect cuda-error: double free
