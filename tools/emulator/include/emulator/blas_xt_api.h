// The cuBLASXt functions that the emulator has.
#pragma once

#include "blas_api.h"

// NOLINTBEGIN(readability-identifier-naming)
using cublasXtHandle_t = struct cublasXtContext*;

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side);

cublasStatus_t cublasXtSgemm(cublasXtHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, size_t m, size_t n, size_t k,
                             const float* alpha, const float* a, size_t lda, const float* b,
                             size_t ldb, const float* beta, float* c, size_t ldc);
cublasStatus_t cublasXtDgemm(cublasXtHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, size_t m, size_t n, size_t k,
                             const double* alpha, const double* a, size_t lda, const double* b,
                             size_t ldb, const double* beta, double* c, size_t ldc);

// clang-format off
#define PRIMER_NO(name) PRIMER_MISSING_FUNCTION(cublasStatus_t, cublasXt##name)
#define PRIMER_NONE(name) PRIMER_NO(S##name) PRIMER_NO(D##name) PRIMER_NO(C##name) PRIMER_NO(Z##name)
PRIMER_NO(Cgemm) PRIMER_NO(Zgemm) PRIMER_NO(SetCpuRatio) PRIMER_NO(SetCpuRoutine)
PRIMER_NO(SetPinningMemMode) PRIMER_NONE(spmm) PRIMER_NONE(symm) PRIMER_NONE(syr2k)
PRIMER_NONE(syrk) PRIMER_NONE(syrkx) PRIMER_NONE(trmm) PRIMER_NONE(trsm)
#undef PRIMER_NONE
#undef PRIMER_NO
    // clang-format on
    // NOLINTEND(readability-identifier-naming)
