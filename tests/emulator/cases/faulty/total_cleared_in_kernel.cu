// Clears a total in the kernel that adds to it. Another block may have added already.
__global__ void countThreads(int* total) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;  // FAULT: global race
    __syncthreads();
    atomicAdd(total, 1);  // FAULT: global race
}

int main() {
    int* total = nullptr;
    cudaMalloc(&total, sizeof(int));
    countThreads<<<4, 64>>>(total);
    cudaDeviceSynchronize();
}

// Expect race-on-global-memory
