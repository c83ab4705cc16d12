struct Matrix {
    int rows;
    int columns;
    float* values;
};

__global__ void clearFirstRow(const Matrix* matrix) {
    if (threadIdx.x < matrix->columns) matrix->values[threadIdx.x] = 0;  // FAULT
}

int main() {
    const Matrix matrix{100000, 8, new float[800000]};
    Matrix* deviceMatrix;
    cudaMalloc(&deviceMatrix, sizeof(Matrix));
    cudaMemcpy(deviceMatrix, &matrix, sizeof(Matrix), cudaMemcpyHostToDevice);
    clearFirstRow<<<1, 32>>>(deviceMatrix);
    cudaDeviceSynchronize();
}

// Expect host-pointer-used-in-a-kernel: Copying a struct copies its pointers
