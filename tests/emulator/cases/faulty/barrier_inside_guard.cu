// Keeps the barrier inside the test for the end of the data.
__global__ void shift(int* data, int n) {
    __shared__ int copy[64];
    if (threadIdx.x < n) {
        copy[threadIdx.x] = data[threadIdx.x];
        __syncthreads();  // FAULT: divergent barrier
        data[threadIdx.x] = copy[(threadIdx.x + 1) % n];
    }
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    shift<<<1, 64>>>(data, 50);
    cudaDeviceSynchronize();
}

// Expect divergent-barrier
