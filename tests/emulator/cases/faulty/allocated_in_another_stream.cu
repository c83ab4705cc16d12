int main() {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    int* values;
    cudaMallocAsync(&values, 256, first);
    cudaMemsetAsync(values, 0, 256, second);  // FAULT
}

// Expect missing-wait-between-streams: cudaMallocAsync allocates
