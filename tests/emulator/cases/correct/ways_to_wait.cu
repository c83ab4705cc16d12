// The host learns in five ways that a stream's work is done, and none is cudaDeviceSynchronize.
#include <atomic>
#include <cstdio>

__global__ void add(int* value, int amount) {
    *value += amount;
}

struct Message {
    const int* value;
    int seen;
    std::atomic<bool> arrived;
};

void CUDART_CB deliver(void* data) {
    auto* message = static_cast<Message*>(data);
    message->seen = *message->value;
    message->arrived = true;
}

int main() {
    int* value;
    cudaMallocHost(&value, sizeof(int));
    *value = 0;
    cudaStream_t stream, other;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaEvent_t done;
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);

    add<<<1, 1, 0, stream>>>(value, 1);
    while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
    printf("after asking the stream: %d\n", *value);

    add<<<1, 1, 0, stream>>>(value, 10);
    cudaEventRecord(done, stream);
    while (cudaEventQuery(done) == cudaErrorNotReady) continue;
    printf("after asking the event: %d\n", *value);

    add<<<1, 1, 0, stream>>>(value, 100);
    Message message{value, 0, {false}};
    cudaLaunchHostFunc(stream, deliver, &message);
    while (!message.arrived) continue;
    printf("after a callback: %d and %d\n", message.seen, *value);

    add<<<1, 1, 0, stream>>>(value, 1000);
    cudaEventRecord(done, stream);
    cudaStreamWaitEvent(other, done);
    cudaStreamSynchronize(other);
    printf("through another stream: %d\n", *value);

    int* scratch;
    cudaMallocAsync(&scratch, sizeof(int), stream);
    cudaMemcpyAsync(scratch, value, sizeof(int), cudaMemcpyHostToDevice, stream);
    add<<<1, 1, 0, stream>>>(scratch, 10000);
    int pageable = 0;
    cudaMemcpyAsync(&pageable, scratch, sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaFreeAsync(scratch, stream);
    printf("after a copy to pageable memory: %d\n", pageable);
}
