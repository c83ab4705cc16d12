// Which calls make the host wait for a kernel that is still running? Each row tries the kernel in
// the default stream, in an ordinary stream and in a non-blocking stream.
#include <cstdio>
#include <functional>

#ifdef PRIMER_EMULATOR
constexpr long long kTicks = 0;  // work counts as running there until something waits for it
#else
constexpr long long kTicks = 60000000;
#endif

__device__ int symbol[4];

__global__ void spin(long long ticks) {
    const long long start = clock64();
    while (clock64() - start < ticks) continue;
}

cudaStream_t streams[3], idle;

void show(
    const char* name, const std::function<void(cudaStream_t)>& call,
    const std::function<void()>& prepare = [] {}) {
    printf("%-40s", name);
    for (cudaStream_t stream : streams) {
        cudaEvent_t done;
        cudaEventCreate(&done);
        prepare();
        cudaDeviceSynchronize();
        spin<<<1, 1, 0, stream>>>(kTicks);
        cudaEventRecord(done, stream);
        call(stream);
        for (volatile int turn = 0; turn < 100000; turn = turn + 1) continue;
        printf(" %s", cudaEventQuery(done) == cudaSuccess ? "waits" : "-");
        cudaDeviceSynchronize();
        cudaEventDestroy(done);
    }
    printf("\n");
}

int main() {
    cudaStreamCreate(&streams[1]);
    cudaStreamCreateWithFlags(&streams[2], cudaStreamNonBlocking);
    cudaStreamCreate(&idle);
    alignas(4096) static char plain[8192];
    const char* names[] = {"pageable", "pinned", "device", "managed"};
    char* memory[] = {plain, nullptr, nullptr, nullptr};
    cudaMallocHost(&memory[1], 128);
    cudaMalloc(&memory[2], 128);
    cudaMallocManaged(&memory[3], 128);
    for (char* bytes : memory) cudaMemcpy(bytes, plain + 128, 128, cudaMemcpyDefault);
    cudaMemcpyToSymbol(symbol, plain, 16);

    char name[64];
    for (int to = 0; to < 4; ++to) {
        for (int from = 0; from < 4; ++from) {
            snprintf(name, sizeof name, "cudaMemcpy %s to %s", names[from], names[to]);
            show(name, [&](cudaStream_t) {
                cudaMemcpy(memory[to], memory[from] + 64, 16, cudaMemcpyDefault);
            });
            snprintf(name, sizeof name, "cudaMemcpyAsync %s to %s", names[from], names[to]);
            show(name, [&](cudaStream_t stream) {
                cudaMemcpyAsync(memory[to], memory[from] + 64, 16, cudaMemcpyDefault, stream);
            });
        }
        if (to == 0) continue;
        snprintf(name, sizeof name, "cudaMemset %s", names[to]);
        show(name, [&](cudaStream_t) { cudaMemset(memory[to], 0, 16); });
        snprintf(name, sizeof name, "cudaMemsetAsync %s", names[to]);
        show(name, [&](cudaStream_t stream) { cudaMemsetAsync(memory[to], 0, 16, stream); });
    }

    // The direction that the caller gives may matter for managed memory.
    char *pinned = memory[1], *device = memory[2], *managed = memory[3];
    show("managed to managed, as HostToHost",
         [&](cudaStream_t) { cudaMemcpy(managed, managed + 64, 16, cudaMemcpyHostToHost); });
    show("managed to device, as HostToDevice",
         [&](cudaStream_t) { cudaMemcpy(device, managed, 16, cudaMemcpyHostToDevice); });
    show("device to managed, as DeviceToHost",
         [&](cudaStream_t) { cudaMemcpy(managed, device, 16, cudaMemcpyDeviceToHost); });
    show("device to managed, as DeviceToDevice",
         [&](cudaStream_t) { cudaMemcpy(managed, device, 16, cudaMemcpyDeviceToDevice); });
    show("device to pinned, as DeviceToDevice",
         [&](cudaStream_t) { cudaMemcpy(pinned, device, 16, cudaMemcpyDeviceToDevice); });
    show("device to device, as DeviceToHost",
         [&](cudaStream_t) { cudaMemcpy(device, device + 64, 16, cudaMemcpyDeviceToHost); });

    show("cudaMemcpy of no bytes",
         [&](cudaStream_t) { cudaMemcpy(plain, device, 0, cudaMemcpyDeviceToHost); });
    show("cudaMemcpyToSymbol", [&](cudaStream_t) { cudaMemcpyToSymbol(symbol, plain, 16); });
    show("cudaMemcpyFromSymbol", [&](cudaStream_t) { cudaMemcpyFromSymbol(plain, symbol, 16); });
    show("cudaStreamSynchronize, default", [&](cudaStream_t) { cudaStreamSynchronize(nullptr); });
    show("cudaStreamSynchronize, per thread",
         [&](cudaStream_t) { cudaStreamSynchronize(cudaStreamPerThread); });
    show("cudaStreamSynchronize, another", [&](cudaStream_t) { cudaStreamSynchronize(idle); });
    show("cudaStreamQuery loop, default", [&](cudaStream_t) {
        while (cudaStreamQuery(nullptr) == cudaErrorNotReady) continue;
    });
    show("cudaStreamQuery loop, another", [&](cudaStream_t) {
        while (cudaStreamQuery(idle) == cudaErrorNotReady) continue;
    });
    cudaEvent_t event;
    cudaEventCreate(&event);
    for (cudaStream_t recording : {streams[0], idle}) {
        show(recording == idle ? "an event in another stream" : "an event in the default stream",
             [&](cudaStream_t) {
                 cudaEventRecord(event, recording);
                 cudaEventSynchronize(event);
             });
    }

    void* extra = nullptr;
    cudaStream_t spare;
    show("cudaFree", [&](cudaStream_t) { cudaFree(extra); }, [&] { cudaMalloc(&extra, 64); });
    show(
        "cudaFree, managed", [&](cudaStream_t) { cudaFree(extra); },
        [&] { cudaMallocManaged(&extra, 64); });
    show(
        "cudaFreeHost", [&](cudaStream_t) { cudaFreeHost(extra); },
        [&] { cudaMallocHost(&extra, 64); });
    show(
        "cudaFreeAsync", [&](cudaStream_t stream) { cudaFreeAsync(extra, stream); },
        [&] { cudaMallocAsync(&extra, 64, nullptr); });
    show("cudaFree of null", [&](cudaStream_t) { cudaFree(nullptr); });
    show("cudaMalloc", [&](cudaStream_t) { cudaMalloc(&extra, 64); });
    show("cudaMallocHost", [&](cudaStream_t) { cudaMallocHost(&extra, 64); });
    show("cudaMallocManaged", [&](cudaStream_t) { cudaMallocManaged(&extra, 64); });
    show(
        "cudaHostUnregister", [&](cudaStream_t) { cudaHostUnregister(plain + 4096); },
        [&] { cudaHostRegister(plain + 4096, 4096, 0); });
    show(
        "cudaStreamDestroy", [&](cudaStream_t) { cudaStreamDestroy(spare); },
        [&] { cudaStreamCreate(&spare); });
    size_t stackBytes = 2048;
    show("cudaDeviceSetLimit",
         [&](cudaStream_t) { cudaDeviceSetLimit(cudaLimitStackSize, stackBytes += 1024); });
    cudaMemLocation host{};
    host.type = cudaMemLocationTypeHost;
    show("cudaMemPrefetchAsync",
         [&](cudaStream_t stream) { cudaMemPrefetchAsync(managed, 128, host, 0, stream); });
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
