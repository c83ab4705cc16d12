// Stands in for the CUDA Toolkit's header of the same name, but only as far as its handle. Many
// programs create one in shared set-up code, and never use it.
#pragma once

#include <cublas_v2.h>

// NOLINTBEGIN(readability-identifier-naming)
using cublasLtHandle_t = struct cublasLtContext*;

PRIMER_INLINE cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
    return cublasCreate(reinterpret_cast<cublasHandle_t*>(handle));
}
PRIMER_INLINE cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
    return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

#define PRIMER_CUBLAS_LT PRIMER_MISSING("the emulator does not support cuBLASLt") int
#define cublasLtMatmulDesc_t PRIMER_CUBLAS_LT
#define cublasLtMatrixLayout_t PRIMER_CUBLAS_LT
// NOLINTEND(readability-identifier-naming)
