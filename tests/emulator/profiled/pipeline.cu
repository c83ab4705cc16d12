// Two streams that overlap. With any argument, the kernels go to the default stream by mistake.
constexpr int kChunk = 1024;

__global__ void triple(float* values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] *= 3;
}

int main(int argc, char** /*argv*/) {
    constexpr size_t kBytes = kChunk * sizeof(float);
    float *host, *device;
    cudaMallocHost(&host, 2 * kBytes);
    cudaMalloc(&device, 2 * kBytes);
    for (int i = 0; i < 2 * kChunk; ++i) host[i] = i;
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

    for (int n = 0; n < 2; ++n) {
        const int first = n * kChunk;
        cudaMemcpyAsync(device + first, host + first, kBytes, cudaMemcpyHostToDevice, streams[n]);
        cudaStream_t forKernel = argc > 1 ? nullptr : streams[n];
        triple<<<kChunk / 256, 256, 0, forKernel>>>(device + first);
        cudaMemcpyAsync(host + first, device + first, kBytes, cudaMemcpyDeviceToHost, streams[n]);
    }
    return cudaDeviceSynchronize();
}
