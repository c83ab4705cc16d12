// Streams and events. Work runs at once, in the order given, which every stream order allows.
#include <chrono>
#include <optional>
#include <set>

#include "runtime/device.hpp"
#include "runtime/memory.hpp"

using namespace primer::emulator;

struct CUstream_st {};  // NOLINT(readability-identifier-naming)

struct CUevent_st {  // NOLINT(readability-identifier-naming)
    bool keepsTime;
    std::optional<std::chrono::steady_clock::time_point> recordedAt;
};

namespace {

template <typename T>
std::set<T*>& liveHandles() {
    static auto& handles = *new std::set<T*>;
    return handles;
}

template <typename T>
bool isLive(T* handle) {
    const DeviceLock lock;
    return liveHandles<T>().count(handle) > 0;
}

template <typename T>
cudaError_t create(T** handle, const T& state) {
    const DeviceLock lock;
    if (handle != nullptr) liveHandles<T>().insert(*handle = new T(state));
    return finishCallIf(handle != nullptr);
}

cudaError_t requireHandle(bool valid) {
    return finishCallIf(valid, cudaErrorInvalidResourceHandle);
}

template <typename T>
cudaError_t destroy(T* handle) {
    const DeviceLock lock;
    const bool wasLive = liveHandles<T>().erase(handle) > 0;
    if (wasLive) delete handle;
    return requireHandle(wasLive);
}

cudaError_t waitIf(bool valid) {
    return valid ? synchronise() : requireHandle(false);
}

}  // namespace

bool primer::emulator::isValidStream(cudaStream_t stream) {
    return reinterpret_cast<uintptr_t>(stream) <= 2 ||
           isLive(stream);  // 0 to 2 are the default streams
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return create(stream, {});
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
    return create(stream, {});
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned /*flags*/,
                                         int /*priority*/) {
    return create(stream, {});
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = 0;
    return finishCall();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return destroy(stream);
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return waitIf(isValidStream(stream));
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return waitIf(isValidStream(stream));
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return requireHandle(isValidStream(stream) && isLive(event));
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
    if (isValidStream(stream)) callback(stream, synchronise(), data);
    return requireHandle(isValidStream(stream));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    const cudaError_t error = waitIf(isValidStream(stream));
    if (error == cudaSuccess) function(data);
    return error;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    return create(event, {(flags & cudaEventDisableTiming) == 0, std::nullopt});
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return cudaEventCreate(event, flags);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return destroy(event);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return waitIf(isLive(event));
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
    return waitIf(isLive(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    const bool valid = isLive(event) && isValidStream(stream);
    if (valid && event->keepsTime) event->recordedAt = std::chrono::steady_clock::now();
    return requireHandle(valid);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    if (!isLive(start) || !isLive(stop) || !start->recordedAt || !stop->recordedAt)
        return requireHandle(false);
    *milliseconds =
        std::chrono::duration<float, std::milli>(*stop->recordedAt - *start->recordedAt).count();
    return finishCall();
}
