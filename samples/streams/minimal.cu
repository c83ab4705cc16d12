// Build and run:  nvcc minimal.cu -o streams && ./streams
#include <cstdio>
#include <cstdlib>

__global__ void triple(int* values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] *= 3;
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int chunks = 4;
    const int chunkSize = 64 * 256;
    const int size = chunks * chunkSize;
    const size_t chunkBytes = chunkSize * sizeof(int);

    // A copy can overlap with other work only if its host memory is pinned.
    int *host = nullptr, *device = nullptr;
    CHECK(cudaMallocHost(&host, size * sizeof(int)));
    CHECK(cudaMalloc(&device, size * sizeof(int)));
    for (int i = 0; i < size; ++i) host[i] = i;

    // A stream is a queue. Its own work runs in order, but different streams can run at once.
    cudaStream_t streams[chunks];
    for (int n = 0; n < chunks; ++n) {
        CHECK(cudaStreamCreate(&streams[n]));
        int* onHost = host + n * chunkSize;
        int* onDevice = device + n * chunkSize;
        CHECK(cudaMemcpyAsync(onDevice, onHost, chunkBytes, cudaMemcpyHostToDevice, streams[n]));
        triple<<<chunkSize / 256, 256, 0, streams[n]>>>(onDevice);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(onHost, onDevice, chunkBytes, cudaMemcpyDeviceToHost, streams[n]));
    }

    // Those calls only queued the work. Wait for it before you read the results.
    for (int n = 0; n < chunks; ++n) {
        CHECK(cudaStreamSynchronize(streams[n]));
        CHECK(cudaStreamDestroy(streams[n]));
    }

    int wrong = 0;
    for (int i = 0; i < size; ++i) wrong += host[i] != 3 * i;
    CHECK(cudaFreeHost(host));
    CHECK(cudaFree(device));
    printf("%d of %d values are wrong\n", wrong, size);
    return wrong == 0 ? 0 : 1;
}
