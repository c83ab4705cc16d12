// The first thread clears a shared counter, and the others do not wait for that.
__global__ void countThreads(int* total) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;  // FAULT: shared race
    atomicAdd(&count, 1);             // FAULT: shared race
    __syncthreads();
    if (threadIdx.x == 0) *total = count;
}

int main() {
    int* total = nullptr;
    cudaMalloc(&total, sizeof(int));
    countThreads<<<1, 64>>>(total);
    cudaDeviceSynchronize();
}

// Expect race-on-shared-memory
