// Carries out the stream operations that its arguments name. Each is a letter and three digits:
// a stream, a buffer or an event, and a second buffer. It prints each step's number first.
#include <cstdio>

constexpr int kThreads = 4;
constexpr size_t kBytes = kThreads * sizeof(int);

__global__ void look(const int* buffer) {
    if (buffer[threadIdx.x] == -1) printf("never");
}
__global__ void change(int* buffer) {
    ++buffer[threadIdx.x];
}
__global__ void changeAtomically(int* buffer) {
    atomicAdd(&buffer[threadIdx.x], 1);
}
void changeOnHost(void* buffer) {
    ++*static_cast<int*>(buffer);
}

cudaStream_t streams[10];  // the default one, two that block, and the rest that do not
cudaEvent_t events[3];
int* buffers[3];
int pageable[kThreads];

void perform(const char* step) {
    cudaStream_t stream = streams[step[1] - '0'];
    cudaEvent_t event = events[step[2] - '0'];
    int* buffer = buffers[step[2] - '0'];
    const int* source = buffers[step[3] - '0'];
    // clang-format off
    switch (step[0]) {
    case 'r': look<<<1, kThreads, 0, stream>>>(buffer); break;
    case 'w': change<<<1, kThreads, 0, stream>>>(buffer); break;
    case 'a': changeAtomically<<<1, kThreads, 0, stream>>>(buffer); break;
    case 'f': cudaMemsetAsync(buffer, 0, kBytes, stream); break;
    case 'c': cudaMemcpyAsync(buffer, source, kBytes, cudaMemcpyDeviceToDevice, stream); break;
    case 'b': cudaLaunchHostFunc(stream, changeOnHost, buffer); break;
    case 'm': cudaMemcpy(pageable, buffer, kBytes, cudaMemcpyDeviceToHost); break;
    case 'e': cudaEventRecord(event, stream); break;
    case 'v': cudaStreamWaitEvent(stream, event); break;
    case 'R': pageable[0] = *buffer; break;
    case 'W': changeOnHost(buffer); break;
    case 'S': cudaStreamSynchronize(stream); break;
    case 'Q': while (cudaStreamQuery(stream) == cudaErrorNotReady) continue; break;
    case 'E': cudaEventSynchronize(event); break;
    case 'P': while (cudaEventQuery(event) == cudaErrorNotReady) continue; break;
    default: cudaDeviceSynchronize();
    }
    // clang-format on
}

int main(int argc, char** argv) {
    for (int i = 1; i < 10; ++i)
        cudaStreamCreateWithFlags(&streams[i], i < 3 ? cudaStreamDefault : cudaStreamNonBlocking);
    for (cudaEvent_t& event : events) cudaEventCreate(&event);
    for (int*& buffer : buffers) {
        cudaMallocManaged(&buffer, kBytes);
        for (int i = 0; i < kThreads; ++i) buffer[i] = 0;
    }
    for (int i = 1; i < argc; ++i) {
        printf("%d\n", i);
        perform(argv[i]);
    }
}
