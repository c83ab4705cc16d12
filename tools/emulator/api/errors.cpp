// Turns a Refusal into an error code, and keeps each host thread's last error.
#include "api/call.hpp"
#include "emulator/checks.h"

namespace primer::emulator {
namespace {

thread_local cudaError_t lastError = cudaSuccess;

// Set if this thread's latest call failed. A plain pointer, because calls come even from static
// destructors, when a thread-local object would be gone.
thread_local const Failure* latestFailure = nullptr;

}  // namespace

cudaError_t serveAlways(const std::function<void(Call&)>& body, Caller caller) {
    Call call(caller);
    delete std::exchange(latestFailure, nullptr);
    try {
        body(call);
        return cudaSuccess;
    } catch (const Refusal& refusal) {
        if (isObserved() || servesPyTorch)
            latestFailure = new Failure{call.caller, refusal, call.launchedKernel};
        if (refusal.error != cudaErrorNotReady) lastError = refusal.error;
        return refusal.error;
    } catch (const RaisedFault& fault) {
        return lastError = Call::errorFor(fault);
    }
}

cudaError_t serve(const std::function<void(Call&)>& body, Caller caller) {
    const auto unlessFailed = [&](Call& call) {
        requireNoStickyError(call.device, true);
        body(call);
    };
    return serveAlways(unlessFailed, caller);
}

void resultIgnored() {
    if (latestFailure == nullptr) return;
    const MachineLock lock;
    if (servesPyTorch) {
        const auto& [caller, refusal, kernel] = *latestFailure;
        discardLastError();
        raiseFault(lineOf(caller.site) + ": error: " + caller.function + " failed with " +
                   cudaGetErrorName(refusal.error) + "\n  " + refusal.cause +
                   "\n  Usual fix: " + refusal.fix);
    }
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
