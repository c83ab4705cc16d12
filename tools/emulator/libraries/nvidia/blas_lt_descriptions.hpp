// The objects that describe a product to cuBLASLt. A program changes them through attributes.
#pragma once

#include "emulator/blas_lt_api.h"
#include "libraries/nvidia/blas_call.hpp"
#include "libraries/nvidia/blas_objects.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct cublasLtMatrixLayoutOpaque_t {
    cudaDataType type;
    uint64_t rows;
    uint64_t columns;
    int64_t leading;
    cublasLtOrder_t order = CUBLASLT_ORDER_COL;
    int32_t count = 1;
    int64_t stride = 0;
};

struct cublasLtMatmulDescOpaque_t {
    cublasComputeType_t compute;
    cudaDataType scaleType;
    cublasLtPointerMode_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
    cublasOperation_t transa = CUBLAS_OP_N;
    cublasOperation_t transb = CUBLAS_OP_N;
    cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
    const void* bias = nullptr;
    int32_t biasType = -1;  // -1 means the type of D
};

// These only choose among a GPU's kernels, so nothing reads them.
struct cublasLtMatmulPreferenceOpaque_t {
    uint64_t workspaceBytes = 0;
    uint32_t other = 0;
};
// NOLINTEND(readability-identifier-naming)

namespace primer::emulator::blas {

template <typename Description>
void requireDescription(const Description* description) {
    requireValid(isLive(description),
                 "A layout, description or preference was never created, or has been destroyed.",
                 "create each one before its first use, and destroy it after its last.");
}

}  // namespace primer::emulator::blas
