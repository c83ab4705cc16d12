#include "api/errors.hpp"

#include <utility>

#include "emulator/checks.h"
#include "model/device.hpp"
#include "model/observer.hpp"

namespace primer::emulator {
namespace {

thread_local cudaError_t lastError = cudaSuccess;

// Set if this thread's latest call failed. A plain pointer, because calls come even from static
// destructors, when a thread-local object would be gone.
thread_local const Failure* latestFailure = nullptr;

}  // namespace

cudaError_t finishCall(const std::optional<Failure>& failure) {
    delete std::exchange(latestFailure, failure && isObserved() ? new Failure(*failure) : nullptr);
    if (!failure) return cudaSuccess;
    const cudaError_t error = failure->refusal.error;
    if (error != cudaErrorNotReady) lastError = error;
    return error;
}

void resultIgnored() {
    if (latestFailure == nullptr) return;
    const MachineLock lock;
    notify(&Observer::errorIgnored, *latestFailure);
}

void reportIgnoredErrors() {
    const MachineLock lock;
    notify(&Observer::errorsWentUnread);
}

void discardLastError() {
    lastError = cudaSuccess;
}

}  // namespace primer::emulator

using namespace primer::emulator;

cudaError_t cudaPeekAtLastError() {
    if (lastError != cudaSuccess) {
        const MachineLock lock;
        notify(&Observer::lastErrorRead);
    }
    return lastError;
}

cudaError_t cudaGetLastError() {
    const cudaError_t error = cudaPeekAtLastError();
    discardLastError();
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
