// cuBLAS's handles, their settings, and the names of its statuses.
#include "libraries/nvidia/blas_call.hpp"

using namespace primer::emulator;
using namespace primer::emulator::blas;

static Handles<cublasHandle_t, Context, LibraryStatus> liveHandles{
    "handle", "cublasCreate", PRIMER_STATUS(CUBLAS_STATUS_NOT_INITIALIZED)};

cublasStatus_t blas::serveBlas(cublasHandle_t handle, const Body& body, Caller caller) {
    const auto withHandle = [&](BlasCall& blas) {
        blas.context = liveHandles.at(handle);
        body(blas);
    };
    return serveBlas(withHandle, caller);
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    return serveBlas([&](BlasCall& blas) { blas.store(handle, liveHandles.add({})); },
                     PRIMER_CALLER, PRIMER_STATUS(CUBLAS_STATUS_NOT_INITIALIZED));
}

// The real one frees its workspace, and so waits as cudaFree does.
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return serveBlas(handle, [&](BlasCall& blas) {
        liveHandles.remove(handle);
        Call::waitForAllOn(blas.device);
    });
}

// Defines cublasSetName and cublasGetName. `isKnown` tests a new `value`.
#define PRIMER_SETTING(Name, member, isKnown)                                                 \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, decltype(Context::member) value) {  \
        return serveBlas(handle, [&](BlasCall&) {                                             \
            requireValid(isKnown, "There is no such mode.",                                   \
                         "use a constant that cuBLAS's manual lists.");                       \
            liveHandles.at(handle).member = value;                                            \
        });                                                                                   \
    }                                                                                         \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, decltype(Context::member)* value) { \
        return serveBlas(handle, [&](BlasCall& blas) {                                        \
            requireValid(value != nullptr, "The result is a null pointer.",                   \
                         "pass a variable's address.");                                       \
            blas.store(value, blas.context.member);                                           \
        });                                                                                   \
    }
PRIMER_SETTING(Stream, stream, true)
PRIMER_SETTING(PointerMode, pointerMode, unsigned(value) <= CUBLAS_POINTER_MODE_DEVICE)
// A math mode only allows less precision, so full precision is right for all of them.
PRIMER_SETTING(MathMode, mathMode,
               unsigned(value & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <=
                   CUBLAS_TF32_TENSOR_OP_MATH)

// The emulator needs no workspace.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t /*bytes*/) {
    return serveBlas(handle, [&](BlasCall&) {
        requireValid(reinterpret_cast<uintptr_t>(workspace) % 256 == 0,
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
