__global__ void difference(const int* in, int* out) {
    out[threadIdx.x] = in[threadIdx.x] - in[threadIdx.x - 1];  // FAULT
}

int main() {
    int* values;
    cudaMalloc(&values, 64 * sizeof(int));
    cudaMemset(values, 0, 64 * sizeof(int));
    difference<<<1, 32>>>(values, values + 32);
}

// Expect out-of-bounds-global-read: is -1, which as an unsigned number
