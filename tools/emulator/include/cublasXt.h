// Stands in for the CUDA Toolkit's header of the same name: products of matrices that may be on the
// host.
#pragma once

#include <cublas_v2.h>

using cublasXtHandle_t = struct cublasXtContext*;

extern "C" {

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side);

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define PRIMER_XT_GEMM(T) cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
    size_t m, size_t n, size_t k, const T* alpha, const T* a, size_t lda, const T* b, size_t ldb, const T* beta, T* c, size_t ldc
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
cublasStatus_t cublasXtSgemm(PRIMER_XT_GEMM(float));
cublasStatus_t cublasXtDgemm(PRIMER_XT_GEMM(double));

}  // extern "C"
