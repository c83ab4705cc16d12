// Atomics on global memory, and on shared memory with and without bank conflicts.
__global__ void inGlobal(const unsigned* weights, unsigned* bins) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&bins[i * i % 7], weights[i]);
}

template <int kSpacing>
__global__ void inShared(const unsigned* weights, unsigned* bins) {
    __shared__ unsigned own[32 * kSpacing];
    const unsigned t = threadIdx.x;
    if (t < 32) own[t * kSpacing] = 0;
    __syncthreads();
    atomicAdd(&own[t % 32 * kSpacing], weights[blockIdx.x * blockDim.x + t]);
    __syncthreads();
    if (t < 32) atomicAdd(&bins[t], own[t * kSpacing]);
}

int main() {
    unsigned *weights, *bins;
    cudaMalloc(&weights, 4096);
    cudaMalloc(&bins, 128);
    cudaMemset(weights, 1, 4096);
    cudaMemset(bins, 0, 128);
    inGlobal<<<3, 100>>>(weights, bins);
    inShared<1><<<1, 128>>>(weights, bins);
    inShared<8><<<1, 128>>>(weights, bins);
    return cudaDeviceSynchronize();
}
