// Stores what a helper returns one element too far.
__device__ int4 splat(int value) {
    return make_int4(value, value, value, value);
}

__global__ void fill(int4* data) {
    data[threadIdx.x] = splat(threadIdx.x);  // FAULT: out-of-bounds global write
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    fill<<<1, 65>>>(reinterpret_cast<int4*>(data));
    cudaDeviceSynchronize();
}

// Expect out-of-bounds-global-write
