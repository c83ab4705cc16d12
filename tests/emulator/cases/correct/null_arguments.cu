// Every pointer that the runtime API takes, given as null, and other arguments that make no sense.
#include <cstdio>

#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)

__device__ int table[4];

__global__ void nothing() {}

void show(const char* call, cudaError_t error) {
    printf("%s: %d, then %d\n", call, error, cudaGetLastError());
}

int main() {
    setvbuf(stdout, nullptr, _IONBF, 0);
    void* const none = nullptr;
    void** const nowhere = nullptr;
    const void* const noKernel = nullptr;
    char *device, *managed, *pinned;
    static char plain[64];
    void* pointer;
    size_t size;
    int number;
    float time;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaDeviceProp properties{};
    cudaMemLocation place{};
    place.type = cudaMemLocationTypeDevice;
    cudaMalloc(&device, 64);
    cudaMallocManaged(&managed, 64);
    cudaMallocHost(&pinned, 64);
    cudaStreamCreate(&stream);
    cudaEventCreate(&event);

    SHOW(cudaGetDevice(nullptr));
    SHOW(cudaGetDeviceProperties(nullptr, 0));
    SHOW(cudaGetDeviceProperties(&properties, 99));
    SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
    SHOW(cudaDeviceCanAccessPeer(&number, 0, 99));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(99, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaChooseDevice(nullptr, &properties));
    SHOW(cudaChooseDevice(&number, nullptr));
    SHOW(cudaDriverGetVersion(nullptr));
    SHOW(cudaRuntimeGetVersion(nullptr));
    SHOW(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));

    SHOW(cudaMallocManaged(nowhere, 4));
    SHOW(cudaMallocHost(nowhere, 4));
    SHOW(cudaHostAlloc(nowhere, 4, 0));
    SHOW(cudaMallocAsync(nowhere, 4, stream));
    SHOW(cudaMallocPitch(nowhere, &size, 4, 4));
    SHOW(cudaMallocPitch(&pointer, nullptr, 4, 4));
    SHOW(cudaHostGetDevicePointer(nowhere, pinned, 0));
    SHOW(cudaHostGetDevicePointer(&pointer, none, 0));
    SHOW(cudaHostGetDevicePointer(&pointer, managed, 0));
    SHOW(cudaHostRegister(none, 4, 0));
    SHOW(cudaHostRegister(plain, 0, 0));
    SHOW(cudaHostRegister(device, 4, 0));
    SHOW(cudaHostUnregister(none));
    SHOW(cudaHostUnregister(pinned));
    SHOW(cudaFreeAsync(plain, stream));

    SHOW(cudaMemcpy(none, device, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(none, none, 4, cudaMemcpyDefault));
    SHOW(cudaMemcpyAsync(device, none, 4, cudaMemcpyHostToDevice, stream));
    SHOW(cudaMemcpy2D(none, 4, plain, 4, 4, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(pinned, device, 68, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyPeer(device, 0, device + 32, 0, 4));
    SHOW(cudaMemcpyPeer(device, 0, device + 32, 99, 4));
    SHOW(cudaMemcpyPeer(none, 0, device, 0, 4));
    SHOW(cudaMemset(none, 0, 4));
    SHOW(cudaMemset2D(none, 4, 0, 4, 2));
    SHOW(cudaMemcpyToSymbol(table, none, 4));
    SHOW(cudaMemcpyFromSymbol(none, table, 4));
    SHOW(cudaMemcpyToSymbol(noKernel, plain, 4));
    SHOW(cudaGetSymbolSize(&size, noKernel));
    SHOW(cudaMemPrefetchAsync(none, 4, place, 0));
    SHOW(cudaMemPrefetchAsync(plain, 4, place, 0));
    SHOW(cudaMemAdvise(none, 4, cudaMemAdviseSetReadMostly, place));
    SHOW(cudaMemAdvise(managed, 4, cudaMemAdviseSetReadMostly, place));
    SHOW(cudaStreamAttachMemAsync(stream, none));
    SHOW(cudaStreamAttachMemAsync(stream, managed));
    SHOW(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachGlobal));

    SHOW(cudaStreamCreateWithFlags(nullptr, 0));
    SHOW(cudaStreamCreateWithPriority(nullptr, 0, 0));
    SHOW(cudaStreamDestroy(cudaStreamPerThread));
    SHOW(cudaStreamWaitEvent(stream, nullptr, 0));
    SHOW(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
    SHOW(cudaEventCreate(nullptr));
    SHOW(cudaEventSynchronize(nullptr));
    SHOW(cudaEventElapsedTime(&time, nullptr, event));

    SHOW(cudaFuncSetAttribute(noKernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    SHOW(cudaFuncSetCacheConfig(noKernel, cudaFuncCachePreferL1));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, noKernel, 32, 0));
    SHOW(cudaOccupancyMaxPotentialBlockSize(nullptr, &number, nothing));
    SHOW(cudaOccupancyMaxPotentialBlockSize(&number, nullptr, nothing));
    SHOW(cudaDeviceSynchronize());
}
