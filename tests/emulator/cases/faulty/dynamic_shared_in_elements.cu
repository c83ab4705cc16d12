// Gives the size of dynamic shared memory in elements.
__global__ void stage(int* data) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = data[threadIdx.x];  // FAULT: out-of-bounds shared
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    stage<<<1, 64, 64>>>(data);
    cudaDeviceSynchronize();
}

// Expect out-of-bounds-shared-write
