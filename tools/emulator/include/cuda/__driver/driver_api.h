// Takes the place of CCCL's header of the same name, which loads NVIDIA's driver. This one gives
// cuda::stream, cuda::event and the mdspan accessors the same services through the runtime API.
#pragma once

#include <cuda.h>
#include <cuda/std/__exception/cuda_error.h>

#include <vector>

enum CUmemorytype { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE };
enum CUpointer_attribute {
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_POINTER_ATTRIBUTE_IS_MANAGED = 8
};

_LIBCUDACXX_BEGIN_NAMESPACE_CUDA_DRIVER

#define PRIMER_TRY(call) \
    if (const cudaError_t error = call) ::cuda::__throw_cuda_error(error, #call)
#define PRIMER_RESULT(T, call) \
    T result{};                \
    PRIMER_TRY(call);          \
    return result

// clang-format off
inline int __cudevice_to_ordinal(CUdevice device) { return device; }
inline CUdevice __deviceGet(int ordinal) { return ordinal; }
inline int __deviceGetCount() { PRIMER_RESULT(int, cudaGetDeviceCount(&result)); }
inline bool __deviceCanAccessPeer(int device, int peer) { PRIMER_RESULT(int, cudaDeviceCanAccessPeer(&result, device, peer)); }
inline void __deviceGetName(char* name, int bytes, int device) {
    cudaDeviceProp properties;
    PRIMER_TRY(cudaGetDeviceProperties(&properties, device));
    snprintf(name, bytes, "%s", properties.name);
}

// A context is its device's number, plus one.
inline thread_local ::std::vector<int> __earlierDevices;
inline CUcontext __primaryCtxRetain(CUdevice device) { return reinterpret_cast<CUcontext>(device + 1L); }
inline cudaError_t __primaryCtxReleaseNoThrow(CUdevice) { return cudaSuccess; }
inline void __ctxPush(CUcontext context) {
    PRIMER_TRY(cudaGetDevice(&__earlierDevices.emplace_back()));
    PRIMER_TRY(cudaSetDevice(int(reinterpret_cast<long>(context) - 1)));
}
inline void __ctxPop() {
    PRIMER_TRY(cudaSetDevice(__earlierDevices.back()));
    __earlierDevices.pop_back();
}

inline cudaStream_t __streamCreateWithPriority(unsigned flags, int priority) { PRIMER_RESULT(cudaStream_t, cudaStreamCreateWithPriority(&result, flags, priority)); }
inline cudaError_t __streamDestroyNoThrow(cudaStream_t stream) { return cudaStreamDestroy(stream); }
inline cudaError_t __streamQueryNoThrow(cudaStream_t stream) { return cudaStreamQuery(stream); }
inline void __streamSynchronize(cudaStream_t stream) { PRIMER_TRY(cudaStreamSynchronize(stream)); }
inline void __streamWaitEvent(cudaStream_t stream, cudaEvent_t event) { PRIMER_TRY(cudaStreamWaitEvent(stream, event)); }
inline int __streamGetPriority(cudaStream_t stream) { PRIMER_RESULT(int, cudaStreamGetPriority(stream, &result)); }
inline unsigned long long __streamGetId(cudaStream_t stream) { PRIMER_RESULT(unsigned long long, cudaStreamGetId(stream, &result)); }
inline CUdevice __streamGetDevice(cudaStream_t stream) { PRIMER_RESULT(int, cudaStreamGetDevice(stream, &result)); }
inline CUcontext __streamGetCtx(cudaStream_t stream) { return __primaryCtxRetain(__streamGetDevice(stream)); }

inline cudaEvent_t __eventCreate(unsigned flags) { PRIMER_RESULT(cudaEvent_t, cudaEventCreateWithFlags(&result, flags)); }
inline cudaError_t __eventDestroyNoThrow(cudaEvent_t event) { return cudaEventDestroy(event); }
inline cudaError_t __eventQueryNoThrow(cudaEvent_t event) { return cudaEventQuery(event); }
inline void __eventRecord(cudaEvent_t event, cudaStream_t stream) { PRIMER_TRY(cudaEventRecord(event, stream)); }
inline void __eventSynchronize(cudaEvent_t event) { PRIMER_TRY(cudaEventSynchronize(event)); }
inline float __eventElapsedTime(cudaEvent_t start, cudaEvent_t stop) { PRIMER_RESULT(float, cudaEventElapsedTime(&result, start, stop)); }

inline void __memcpyAsync(void* to, const void* from, size_t bytes, cudaStream_t stream) { PRIMER_TRY(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream)); }
inline void __memsetAsync(void* to, unsigned char value, size_t bytes, cudaStream_t stream) { PRIMER_TRY(cudaMemsetAsync(to, value, bytes, stream)); }
// clang-format on

template <CUpointer_attribute attribute, typename T>
cudaError_t __pointerGetAttributeNoThrow(T& result, const void* pointer) {
    cudaPointerAttributes found;
    if (const cudaError_t error = cudaPointerGetAttributes(&found, pointer)) return error;
    if (found.type == cudaMemoryTypeUnregistered) return cudaErrorInvalidValue;
    const auto type = found.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    result = attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE ? T(type)
                                                           : T(found.type == cudaMemoryTypeManaged);
    return cudaSuccess;
}

_LIBCUDACXX_END_NAMESPACE_CUDA_DRIVER
