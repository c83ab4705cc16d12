#include "runtime/device.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "runtime/device_library.hpp"
#include "runtime/memory.hpp"
#include "runtime/messages.hpp"

namespace primer::emulator {
namespace {

thread_local cudaError_t lastError = cudaSuccess;
cudaError_t kernelError = cudaSuccess;
cudaError_t stickyError = cudaSuccess;
size_t raisedSharedLimit = 0;
std::array<size_t, 3> limits{1024, 1 << 20, 8 << 20};  // by cudaLimit

size_t memoryBytes() {
    const char* setting = std::getenv("PRIMER_EMULATOR_MEMORY_MB");
    if (setting == nullptr) return size_t{4} << 30;
    char* end = nullptr;
    const long megabytes = std::strtol(setting, &end, 10);
    if (*end != '\0' || megabytes < 1 || megabytes > 32768) {
        stop("PRIMER_EMULATOR_MEMORY_MB must be a whole number from 1 to 32768\n");
    }
    return static_cast<size_t>(megabytes) << 20;
}

// The limits are those of compute capability 8.0. It has no clocks, caches or textures to report.
cudaDeviceProp describeDevice() {
    cudaDeviceProp p{};
    std::strcpy(p.name, "CPU emulator");
    p.major = 8;
    p.multiProcessorCount = 2;
    p.totalGlobalMem = memoryBytes();
    p.totalConstMem = kMaxConstantBytes;
    p.sharedMemPerBlock = kMaxStaticSharedBytes;
    p.sharedMemPerBlockOptin = 163 << 10;
    p.sharedMemPerMultiprocessor = 164 << 10;
    p.memPitch = p.maxGridSize[0] = 2147483647;
    p.maxGridSize[1] = p.maxGridSize[2] = 65535;
    p.textureAlignment = 512;
    p.warpSize = warpSize;
    p.regsPerBlock = p.regsPerMultiprocessor = 65536;
    p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024;
    p.maxThreadsDim[2] = 64;
    p.maxThreadsPerMultiProcessor = 2048;
    p.maxBlocksPerMultiProcessor = 32;
    p.deviceOverlap = p.asyncEngineCount = p.canMapHostMemory = p.unifiedAddressing = 1;
    p.managedMemory = p.concurrentManagedAccess = 1;
    return p;
}

// Answers a question about the only device.
template <typename T, typename Value>
cudaError_t answer(T* result, const Value& value, int device = 0) {
    if (device != 0) return finishCall(cudaErrorInvalidDevice);
    if (result != nullptr) *result = value;
    return finishCallIf(result != nullptr);
}

}  // namespace

const cudaDeviceProp& deviceProperties() {
    static const cudaDeviceProp properties = describeDevice();
    return properties;
}

size_t dynamicSharedLimit() {
    return std::max(kMaxStaticSharedBytes, raisedSharedLimit);
}

cudaError_t finishCall(cudaError_t error) {
    if (stickyError != cudaSuccess) error = stickyError;
    if (error != cudaSuccess) lastError = error;
    return error;
}

void failKernel(cudaError_t error) {
    kernelError = error;
}

bool kernelHasFailed() {
    return kernelError != cudaSuccess;
}

cudaError_t synchronise() {
    const DeviceLock lock;
    flushDeviceOutput();
    stickyError = kernelError;
    return finishCall();
}

}  // namespace primer::emulator

using namespace primer::emulator;

cudaError_t cudaPeekAtLastError() {
    return stickyError != cudaSuccess ? stickyError : lastError;
}

cudaError_t cudaGetLastError() {
    const cudaError_t error = cudaPeekAtLastError();
    lastError = cudaSuccess;
    return error;
}

const char* cudaGetErrorName(cudaError_t error) {
#define PRIMER_NAME(name, value, text) \
    if (error == (name)) return #name;
    PRIMER_CUDA_ERRORS(PRIMER_NAME)
    return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define PRIMER_TEXT(name, value, text) \
    if (error == (name)) return text;
    PRIMER_CUDA_ERRORS(PRIMER_TEXT)
    return "unrecognized error code";
}

// clang-format off
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return answer(device, 0); }
cudaError_t cudaSetDevice(int device) { return finishCallIf(device == 0, cudaErrorInvalidDevice); }
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return finishCall(); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return finishCall(); }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) { return finishCall(); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) { return answer(device, 0); }
cudaError_t cudaDeviceSynchronize() { return synchronise(); }
cudaError_t cudaThreadSynchronize() { return synchronise(); }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaProfilerStart() { return finishCall(); }
cudaError_t cudaProfilerStop() { return finishCall(); }
// clang-format on

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return answer(properties, deviceProperties(), device);
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer) {
    return answer(canAccess, 0, device | peer);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    const cudaDeviceProp& p = deviceProperties();
    const auto is = [&](auto number) { return answer(value, static_cast<int>(number), device); };
    switch (attribute) {
        // clang-format off
    case cudaDevAttrMaxThreadsPerBlock: return is(p.maxThreadsPerBlock);
    case cudaDevAttrMaxBlockDimX: return is(p.maxThreadsDim[0]);
    case cudaDevAttrMaxBlockDimY: return is(p.maxThreadsDim[1]);
    case cudaDevAttrMaxBlockDimZ: return is(p.maxThreadsDim[2]);
    case cudaDevAttrMaxGridDimX: return is(p.maxGridSize[0]);
    case cudaDevAttrMaxGridDimY: return is(p.maxGridSize[1]);
    case cudaDevAttrMaxGridDimZ: return is(p.maxGridSize[2]);
    case cudaDevAttrMaxSharedMemoryPerBlock: return is(p.sharedMemPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return is(p.sharedMemPerBlockOptin);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return is(p.sharedMemPerMultiprocessor);
    case cudaDevAttrTotalConstantMemory: return is(p.totalConstMem);
    case cudaDevAttrWarpSize: return is(p.warpSize);
    case cudaDevAttrMaxPitch: return is(p.memPitch);
    case cudaDevAttrMaxRegistersPerBlock: return is(p.regsPerBlock);
    case cudaDevAttrMaxRegistersPerMultiprocessor: return is(p.regsPerMultiprocessor);
    case cudaDevAttrTextureAlignment: return is(p.textureAlignment);
    case cudaDevAttrGpuOverlap: return is(p.deviceOverlap);
    case cudaDevAttrMultiProcessorCount: return is(p.multiProcessorCount);
    case cudaDevAttrCanMapHostMemory: return is(p.canMapHostMemory);
    case cudaDevAttrMaxThreadsPerMultiProcessor: return is(p.maxThreadsPerMultiProcessor);
    case cudaDevAttrMaxBlocksPerMultiprocessor: return is(p.maxBlocksPerMultiProcessor);
    case cudaDevAttrAsyncEngineCount: return is(p.asyncEngineCount);
    case cudaDevAttrUnifiedAddressing: return is(p.unifiedAddressing);
    case cudaDevAttrComputeCapabilityMajor: return is(p.major);
    case cudaDevAttrComputeCapabilityMinor: return is(p.minor);
    case cudaDevAttrManagedMemory: return is(p.managedMemory);
    case cudaDevAttrConcurrentManagedAccess: return is(p.concurrentManagedAccess);
    default: return is(0);
        // clang-format on
    }
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return limit < limits.size() ? answer(value, limits[limit]) : finishCallIf(false);
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    if (limit < limits.size()) limits[limit] = value;
    return finishCallIf(limit < limits.size());
}

cudaError_t cudaDeviceReset() {
    const DeviceLock lock;
    flushDeviceOutput();
    memory().releaseAllocations();
    lastError = kernelError = stickyError = cudaSuccess;
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute attribute, int value) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return finishCall();
    const auto bytes = static_cast<size_t>(value);
    if (bytes > deviceProperties().sharedMemPerBlockOptin) return finishCallIf(false);
    raisedSharedLimit = std::max(raisedSharedLimit, bytes);
    return finishCall();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/,
                                                          int threads, size_t sharedBytes) {
    if (threads <= 0) return finishCallIf(false);
    const cudaDeviceProp& p = deviceProperties();
    const int byWarps = p.maxThreadsPerMultiProcessor / warpSize / ((threads - 1) / warpSize + 1);
    const auto byShared =
        static_cast<int>(p.sharedMemPerMultiprocessor / std::max<size_t>(sharedBytes, 1));
    return answer(blocks, threads > p.maxThreadsPerBlock
                              ? 0
                              : std::min({byWarps, byShared, p.maxBlocksPerMultiProcessor}));
}
