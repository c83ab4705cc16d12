// Shuffles with the full mask in a branch that half the warp takes.
__global__ void pairs(int* data) {
    int value = data[threadIdx.x];
    if (threadIdx.x < 16)
        value += __shfl_xor_sync(0xffffffff, value, 1);  // FAULT: divergent barrier
    __syncthreads();
    data[threadIdx.x] = value;
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    pairs<<<1, 32>>>(data);
    cudaDeviceSynchronize();
}

// Expect divergent-barrier-within-a-warp
