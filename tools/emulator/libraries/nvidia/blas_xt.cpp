// cuBLASXt's gemm. Each matrix may be on the host or on a device, and the call waits for the
// result.
#include <cublasXt.h>

#include "libraries/nvidia/blas_product.hpp"

using namespace primer::emulator;
using namespace primer::emulator::blas;

// A handle holds only whether its devices have been selected.
static Handles<cublasXtHandle_t, bool, LibraryStatus> liveXtHandles{
    "handle", "cublasXtCreate", PRIMER_STATUS(CUBLAS_STATUS_NOT_INITIALIZED)};

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
    return serveBlas([&](BlasCall& blas) { blas.store(handle, liveXtHandles.add(false)); });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
    return serveBlas([&](BlasCall&) { liveXtHandles.remove(handle); });
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]) {
    const auto select = [&](BlasCall&) {
        requireValid(!liveXtHandles.at(handle) && count > 0 && devices != nullptr,
                     "The list is empty, or this handle has its devices already.",
                     "select at least one device, once for each handle.");
        for (int i = 0; i < count; ++i) Call::deviceNumbered(devices[i]);
        liveXtHandles.at(handle) = true;
    };
    return serveBlas(select, PRIMER_CALLER, PRIMER_STATUS(CUBLAS_STATUS_INTERNAL_ERROR));
}

// The size of the blocks changes only a GPU's speed.
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side) {
    return serveBlas([&](BlasCall&) {
        liveXtHandles.at(handle);
        requireValid(side > 0, "The size is not positive.", "give a size such as 1024.");
    });
}

#define PRIMER_XT_GEMM_OF(T, type, S)                                                            \
    cublasStatus_t cublasXt##S##gemm(PRIMER_XT_GEMM(T)) {                                        \
        return serveBlas([&](BlasCall& blas) {                                                   \
            require(liveXtHandles.at(handle), PRIMER_STATUS(CUBLAS_STATUS_NOT_INITIALIZED),      \
                    "No device has been selected.", "call cublasXtDeviceSelect first.");         \
            blas.takesHostMemory = true;                                                         \
            gemm(blas, {nullptr}, type, alpha, {{a, type, long(lda)}, transa, long(m), long(k)}, \
                 {{b, type, long(ldb)}, transb, long(k), long(n)}, beta, {c, type, long(ldc)});  \
        });                                                                                      \
    }
PRIMER_XT_GEMM_OF(float, CUDA_R_32F, S)
PRIMER_XT_GEMM_OF(double, CUDA_R_64F, D)
