// Each callback needs a lock that the host holds while it adds more work to the stream.
#include <cstdio>
#include <mutex>

std::mutex mutex;
int pending = 0;

__global__ void twice(int* value) {
    *value *= 2;
}

void CUDART_CB addOne(void* value) {
    const std::lock_guard<std::mutex> lock(mutex);
    ++*static_cast<int*>(value);
    --pending;
}

int main() {
    int* value;
    cudaMallocHost(&value, sizeof(int));
    *value = 1;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    twice<<<1, 1, 0, stream>>>(value);
    cudaEventRecord(start, stream);
    {
        const std::lock_guard<std::mutex> lock(mutex);
        for (int round = 0; round < 3; ++round) {
            ++pending;
            cudaLaunchHostFunc(stream, addOne, value);
            twice<<<1, 1, 0, stream>>>(value);
        }
        printf("%d pending: %s\n", pending, cudaGetErrorName(cudaStreamQuery(stream)));
    }
    cudaEventRecord(stop, stream);
    float milliseconds;
    while (cudaEventElapsedTime(&milliseconds, start, stop) == cudaErrorNotReady) continue;
    printf("%d pending: %d\n", pending, *value);
}
