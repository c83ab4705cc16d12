// Runs off the end of a row, but not of the tile.
__global__ void fill(const int* data) {
    __shared__ int tile[16][16];
    tile[0][threadIdx.x] = data[threadIdx.x];  // FAULT: out-of-bounds
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    fill<<<1, 17>>>(data);
    cudaDeviceSynchronize();
}

// Expect out-of-bounds-array-index
