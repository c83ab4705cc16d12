// cuBLAS's handles, their settings, and the names of its statuses.
#include "libraries/nvidia/blas_call.hpp"
#include "libraries/nvidia/blas_objects.hpp"

namespace primer::emulator::blas {
namespace {

template <typename Setting>
void giveSetting(const BlasCall& blas, Setting* result, Setting value) {
    requireValid(result != nullptr, "The result is a null pointer.", "pass a variable's address.");
    blas.call.store(result, value);
}

void requireKnownMode(bool isKnown) {
    requireValid(isKnown, "There is no such mode.", "use a constant that cuBLAS's manual lists.");
}

}  // namespace

cublasStatus_t serveBlas(cublasHandle_t handle, const std::function<void(BlasCall&)>& body,
                         Caller caller) {
    const auto withHandle = [&](Call& call) {
        requireInitialised(isLive(handle), "The handle was never created, or has been destroyed.",
                           "call cublasCreate first, and cublasDestroy once, at the end.");
        BlasCall blas(call, *handle);
        body(blas);
    };
    return serveWithoutHandle(withHandle, caller);
}

}  // namespace primer::emulator::blas

using namespace primer::emulator;
using blas::BlasCall;

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    const auto create = [&](Call& call) { blas::createObject(call, handle, {}); };
    return static_cast<cublasStatus_t>(
        serveLibrary(create, PRIMER_STATUS(CUBLAS_STATUS_NOT_INITIALIZED), PRIMER_LIBRARY_CALLER));
}

// The real one frees its workspace, and so waits as cudaFree does.
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return blas::serveBlas(handle, [&](BlasCall& blas) {
        blas::destroyObject(handle);
        Call::waitForAllOn(blas.call.device);
    });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return blas::serveBlas(handle, [&](BlasCall& blas) { blas.context.stream = stream; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
    return blas::serveBlas(
        handle, [&](BlasCall& blas) { blas::giveSetting(blas, stream, blas.context.stream); });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return blas::serveBlas(handle, [&](BlasCall& blas) {
        blas::requireKnownMode(mode == CUBLAS_POINTER_MODE_HOST ||
                               mode == CUBLAS_POINTER_MODE_DEVICE);
        blas.context.pointerMode = mode;
    });
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
    return blas::serveBlas(
        handle, [&](BlasCall& blas) { blas::giveSetting(blas, mode, blas.context.pointerMode); });
}

// A mode only allows less precision, so full precision is right for all of them.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    return blas::serveBlas(handle, [&](BlasCall& blas) {
        const int base = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
        blas::requireKnownMode(base >= CUBLAS_DEFAULT_MATH && base <= CUBLAS_TF32_TENSOR_OP_MATH);
        blas.context.mathMode = mode;
    });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
    return blas::serveBlas(
        handle, [&](BlasCall& blas) { blas::giveSetting(blas, mode, blas.context.mathMode); });
}

// The emulator needs no workspace.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t /*bytes*/) {
    return blas::serveBlas(handle, [&](BlasCall& /*blas*/) {
        blas::requireValid(reinterpret_cast<uintptr_t>(workspace) % 256 == 0,
                           "The workspace is not aligned to 256 bytes.",
                           "pass a pointer from cudaMalloc, with nothing added to it.");
    });
}

const char* cublasGetStatusName(cublasStatus_t status) {
#define PRIMER_NAME(name, value, text) \
    if (status == (name)) return #name;
    PRIMER_BLAS_STATUSES(PRIMER_NAME)
    return "unrecognized status";
}

const char* cublasGetStatusString(cublasStatus_t status) {
#define PRIMER_TEXT(name, value, text) \
    if (status == (name)) return text;
    PRIMER_BLAS_STATUSES(PRIMER_TEXT)
    return "unrecognized status";
}
