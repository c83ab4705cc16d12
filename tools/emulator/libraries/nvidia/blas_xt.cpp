// cuBLASXt's gemm. Each matrix may be on the host or on a device, and the call waits for the
// result.
#include "emulator/blas_xt_api.h"
#include "libraries/nvidia/blas_objects.hpp"
#include "libraries/nvidia/blas_product.hpp"
#include "model/memory.hpp"

struct cublasXtContext {  // NOLINT(readability-identifier-naming)
    bool hasDevices = false;
};

namespace primer::emulator::blas {
namespace {

cublasStatus_t serveXt(cublasXtHandle_t handle, const std::function<void(Call&)>& body,
                       Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto withHandle = [&](Call& call) {
        requireInitialised(isLive(handle), "The handle was never created, or has been destroyed.",
                           "call cublasXtCreate first, and cublasXtDestroy once, at the end.");
        body(call);
    };
    return serveWithoutHandle(withHandle, caller);
}

// Memory that CUDA did not allocate is the program's own, and its size is not known.
bool isOrdinaryHostMemory(const Matrix& matrix) {
    return matrix.data != nullptr && memory().find(matrix.data) == nullptr;
}

struct XtShape {
    cublasOperation_t transa;
    cublasOperation_t transb;
    size_t m;
    size_t n;
    size_t k;
};

template <typename Real>
cublasStatus_t gemmAnywhere(cublasXtHandle_t handle, const XtShape& shape, const Real* alpha,
                            const Real* aAt, size_t lda, const Real* bAt, size_t ldb,
                            const Real* beta, Real* cAt, size_t ldc,
                            Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto matrix = [](const Real* data, size_t leading, cublasOperation_t operation,
                           size_t rows, size_t columns) {
        const cudaDataType type = sizeof(Real) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F;
        return matrixAt({data, type, static_cast<long long>(leading)}, operation,
                        static_cast<long long>(rows), static_cast<long long>(columns));
    };
    const auto body = [&](Call& call) {
        requireInitialised(handle->hasDevices, "No device has been selected.",
                           "call cublasXtDeviceSelect first.");
        const Matrix a = matrix(aAt, lda, shape.transa, shape.m, shape.k);
        const Matrix b = matrix(bAt, ldb, shape.transb, shape.k, shape.n);
        const Matrix c = matrix(cAt, ldc, CUBLAS_OP_N, shape.m, shape.n);
        const Parameters parameters(nullptr);
        parameters.requireOperation(1, shape.transa);
        parameters.requireOperation(2, shape.transb);
        parameters.requireLeading(8, "lda", a);
        parameters.requireLeading(10, "ldb", b);
        parameters.requireLeading(13, "ldc", c);

        cublasContext defaults;
        BlasCall blas(call, defaults);
        const double productFactor = blas.scalar("alpha", alpha, c.type).value();
        const double addendFactor = blas.scalar("beta", beta, c.type).value();
        if (!isOrdinaryHostMemory(a) && productFactor != 0) blas.reads("A", a);
        if (!isOrdinaryHostMemory(b) && productFactor != 0) blas.reads("B", b);
        if (!isOrdinaryHostMemory(c)) blas.writes("C", c);
        if (!isOrdinaryHostMemory(c) && addendFactor != 0) blas.reads("C", c);
        blas.submit([=] { multiplyMatrices(productFactor, a, b, addendFactor, c, c, {}); },
                    Call::Then::Wait);
    };
    return serveXt(handle, body, caller);
}

}  // namespace
}  // namespace primer::emulator::blas

using namespace primer::emulator;

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) {
    return blas::serveWithoutHandle([&](Call& call) { blas::createObject(call, handle, {}); });
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
    return blas::serveXt(handle, [&](Call& /*call*/) { blas::destroyObject(handle); });
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]) {
    return blas::serveXt(handle, [&](Call& /*call*/) {
        blas::requireValid(count > 0 && devices != nullptr && !handle->hasDevices,
                           "The list is empty, or this handle has its devices already.",
                           "select at least one device, once for each handle.");
        for (int i = 0; i < count; ++i) {
            try {
                Call::deviceNumbered(devices[i]);
            } catch (const Refusal& refusal) {
                throw LibraryRefusal{PRIMER_STATUS(CUBLAS_STATUS_INTERNAL_ERROR), refusal.cause,
                                     refusal.fix};
            }
        }
        handle->hasDevices = true;
    });
}

// The size of the blocks changes only a GPU's speed.
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side) {
    return blas::serveXt(handle, [&](Call& /*call*/) {
        blas::requireValid(side > 0, "The size is not positive.", "give a size such as 1024.");
    });
}

cublasStatus_t cublasXtSgemm(cublasXtHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, size_t m, size_t n, size_t k,
                             const float* alpha, const float* a, size_t lda, const float* b,
                             size_t ldb, const float* beta, float* c, size_t ldc) {
    return blas::gemmAnywhere(handle, {transa, transb, m, n, k}, alpha, a, lda, b, ldb, beta, c,
                              ldc);
}

cublasStatus_t cublasXtDgemm(cublasXtHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, size_t m, size_t n, size_t k,
                             const double* alpha, const double* a, size_t lda, const double* b,
                             size_t ldb, const double* beta, double* c, size_t ldc) {
    return blas::gemmAnywhere(handle, {transa, transb, m, n, k}, alpha, a, lda, b, ldb, beta, c,
                              ldc);
}
