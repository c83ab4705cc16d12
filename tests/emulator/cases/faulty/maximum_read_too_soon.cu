// Uses a maximum that other blocks may still be raising.
__global__ void subtractMaximum(int* values, int* maximum) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicMax(maximum, values[i]);  // FAULT: global race
    __syncthreads();
    values[i] -= *maximum;  // FAULT: global race
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    subtractMaximum<<<4, 32>>>(data + 1, data);
    cudaDeviceSynchronize();
}

// Expect race-on-global-memory
