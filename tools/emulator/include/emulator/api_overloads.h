// The runtime API's C++ overloads, which save the caller a cast.
#pragma once

#include <type_traits>

#include "api.h"

namespace primer {
namespace emulator {

template <typename T>
PRIMER_INLINE const void* symbolOf(const T& variable) {
    return (const void*)__builtin_addressof(variable);
}

PRIMER_INLINE cudaMemLocation placeOfDevice(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
            device};
}

}  // namespace emulator
}  // namespace primer

template <typename T>
PRIMER_INLINE cudaError_t cudaMalloc(T** pointer, size_t bytes) {
    return cudaMalloc((void**)pointer, bytes);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync((void**)pointer, bytes, stream);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMallocManaged(T** pointer, size_t bytes,
                                            unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void**)pointer, bytes, flags);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned flags = 0) {
    return flags == 0 ? cudaMallocHost((void**)pointer, bytes)
                      : cudaHostAlloc((void**)pointer, bytes, flags);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
    return cudaHostAlloc((void**)pointer, bytes, flags);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
    return cudaMallocPitch((void**)pointer, pitch, width, height);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaHostGetDevicePointer(T** pointer, void* onHost, unsigned flags) {
    return cudaHostGetDevicePointer((void**)pointer, onHost, flags);
}

template <typename T>
PRIMER_INLINE cudaError_t cudaMallocFromPoolAsync(T** pointer, size_t bytes, cudaMemPool_t pool,
                                                  cudaStream_t stream) {
    return cudaMallocFromPoolAsync((void**)pointer, bytes, pool, stream);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaMemPool_t pool,
                                          cudaStream_t stream) {
    return cudaMallocFromPoolAsync((void**)pointer, bytes, pool, stream);
}

PRIMER_REMOVED("a cudaMemLocation and flags of 0 in place of the device's number")
PRIMER_INLINE cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                               cudaStream_t stream = nullptr) {
    return cudaMemPrefetchAsync(pointer, bytes, primer::emulator::placeOfDevice(device), 0, stream);
}
PRIMER_REMOVED("a cudaMemLocation in place of the device's number")
PRIMER_INLINE cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                                        int device) {
    return cudaMemAdvise(pointer, bytes, advice, primer::emulator::placeOfDevice(device));
}

template <typename T>
PRIMER_INLINE cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
    return cudaGetSymbolAddress(address, primer::emulator::symbolOf(symbol));
}
template <typename T>
PRIMER_INLINE cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
    return cudaGetSymbolSize(bytes, primer::emulator::symbolOf(symbol));
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes,
                                             size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol(primer::emulator::symbolOf(symbol), from, bytes, offset, kind);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes,
                                               size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, primer::emulator::symbolOf(symbol), bytes, offset, kind);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes,
                                                  size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                  cudaStream_t stream = nullptr) {
    return cudaMemcpyToSymbolAsync(primer::emulator::symbolOf(symbol), from, bytes, offset, kind,
                                   stream);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes,
                                                    size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                    cudaStream_t stream = nullptr) {
    return cudaMemcpyFromSymbolAsync(to, primer::emulator::symbolOf(symbol), bytes, offset, kind,
                                     stream);
}

template <typename... Parameters>
PRIMER_INLINE cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                           void** arguments, size_t sharedBytes = 0,
                                           cudaStream_t stream = nullptr) {
    return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, arguments,
                            sharedBytes, stream);
}
template <typename... Parameters>
PRIMER_INLINE cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid,
                                                      dim3 block, void** arguments,
                                                      size_t sharedBytes = 0,
                                                      cudaStream_t stream = nullptr) {
    return cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), grid, block,
                                       arguments, sharedBytes, stream);
}
template <typename... Parameters>
PRIMER_INLINE cudaError_t
cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                   typename std::common_type<Parameters>::type... values) {
    void* arguments[] = {(void*)__builtin_addressof(values)..., nullptr};
    return cudaLaunchKernelExC(config, reinterpret_cast<const void*>(kernel), arguments);
}
template <typename... Parameters>
PRIMER_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes,
                                                void (*kernel)(Parameters...)) {
    return cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(kernel));
}
template <typename... Parameters>
PRIMER_INLINE cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...),
                                               cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}
template <typename... Parameters>
PRIMER_INLINE cudaError_t cudaFuncSetCacheConfig(void (*kernel)(Parameters...),
                                                 cudaFuncCache preference) {
    return cudaFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), preference);
}
template <typename... Parameters>
PRIMER_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int* blocks, void (*kernel)(Parameters...), int threads, size_t sharedBytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks, reinterpret_cast<const void*>(kernel), threads, sharedBytes);
}
template <typename Kernel>
PRIMER_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads,
                                                             Kernel kernel, size_t sharedBytes = 0,
                                                             int threadLimit = 0) {
    if (blocks == nullptr || threads == nullptr) return cudaErrorInvalidValue;
    return primer::emulator::suggestBlockSize(blocks, threads, (const void*)kernel, sharedBytes,
                                              threadLimit);
}
