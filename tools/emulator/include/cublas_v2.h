// Stands in for the CUDA Toolkit's header of the same name: linear algebra on real numbers.
#pragma once

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>
#include <stdint.h>

// Programs test these to learn whether the real headers were included.
#define CUBLAS_API_H_
#define CUBLAS_V2_H_

using cublasHandle_t = struct cublasContext*;

// clang-format off
#define PRIMER_BLAS_STATUSES(X)                                                                    \
    X(CUBLAS_STATUS_SUCCESS, 0, "success")                                                         \
    X(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library was not initialized")                         \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3, "the resource allocation failed")                             \
    X(CUBLAS_STATUS_INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function") \
    X(CUBLAS_STATUS_ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device") \
    X(CUBLAS_STATUS_MAPPING_ERROR, 11, "an access to GPU memory space failed")                     \
    X(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the function failed to launch on the GPU")              \
    X(CUBLAS_STATUS_INTERNAL_ERROR, 14, "an internal operation failed")                            \
    X(CUBLAS_STATUS_NOT_SUPPORTED, 15, "the requested functionality is not supported")             \
    X(CUBLAS_STATUS_LICENSE_ERROR, 16, "the license check failed")

enum cublasStatus_t { PRIMER_BLAS_STATUSES(PRIMER_ENUMERATOR) };

// These choose among a GPU's kernels, so here they are all alike.
enum cublasGemmAlgo_t {
    CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1,
    CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO1, CUBLAS_GEMM_ALGO2, CUBLAS_GEMM_ALGO3, CUBLAS_GEMM_ALGO4,
    CUBLAS_GEMM_ALGO5, CUBLAS_GEMM_ALGO6, CUBLAS_GEMM_ALGO7, CUBLAS_GEMM_ALGO8, CUBLAS_GEMM_ALGO9,
    CUBLAS_GEMM_ALGO10, CUBLAS_GEMM_ALGO11, CUBLAS_GEMM_ALGO12, CUBLAS_GEMM_ALGO13,
    CUBLAS_GEMM_ALGO14, CUBLAS_GEMM_ALGO15, CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17,
    CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21,
    CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    CUBLAS_GEMM_ALGO0_TENSOR_OP, CUBLAS_GEMM_ALGO1_TENSOR_OP, CUBLAS_GEMM_ALGO2_TENSOR_OP,
    CUBLAS_GEMM_ALGO3_TENSOR_OP, CUBLAS_GEMM_ALGO4_TENSOR_OP, CUBLAS_GEMM_ALGO5_TENSOR_OP,
    CUBLAS_GEMM_ALGO6_TENSOR_OP, CUBLAS_GEMM_ALGO7_TENSOR_OP, CUBLAS_GEMM_ALGO8_TENSOR_OP,
    CUBLAS_GEMM_ALGO9_TENSOR_OP, CUBLAS_GEMM_ALGO10_TENSOR_OP, CUBLAS_GEMM_ALGO11_TENSOR_OP,
    CUBLAS_GEMM_ALGO12_TENSOR_OP, CUBLAS_GEMM_ALGO13_TENSOR_OP, CUBLAS_GEMM_ALGO14_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP
};
// clang-format on

enum cublasOperation_t : int { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = 2 };
enum cublasPointerMode_t : int { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };

enum cublasMath_t : int {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
};

enum cublasComputeType_t {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};

using cublasDataType_t = cudaDataType;

extern "C" {

const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

// Handles
cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t value);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* value);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t value);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* value);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t value);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* value);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes);

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
// The lists of parameters. The definitions use them too. A matrix's step is its leading dimension.
#define PRIMER_VECTOR_COPY int columns, int elementBytes, const void* from, int fromStep, void* to, int toStep
#define PRIMER_MATRIX_COPY int rows, PRIMER_VECTOR_COPY
#define PRIMER_GEMV(T) cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T* alpha, \
    const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy
#define PRIMER_M_BY_N cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n
#define PRIMER_GEAM(T) PRIMER_M_BY_N, const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc
#define PRIMER_GEMM(T) PRIMER_M_BY_N, int k, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc
#define PRIMER_GEMM_BATCH(T) PRIMER_M_BY_N, int k, const T* alpha, const T* a, int lda, long long strideA, \
    const T* b, int ldb, long long strideB, const T* beta, T* c, int ldc, long long strideC, int count
#define PRIMER_GEMM_EX(Scalar) PRIMER_M_BY_N, int k, const Scalar* alpha, const void* a, cudaDataType aType, int lda, \
    const void* b, cudaDataType bType, int ldb, const Scalar* beta, void* c, cudaDataType cType, int ldc
#define PRIMER_GEMM_BATCH_EX PRIMER_M_BY_N, int k, const void* alpha, const void* a, cudaDataType aType, int lda, long long strideA, \
    const void* b, cudaDataType bType, int ldb, long long strideB, const void* beta, \
    void* c, cudaDataType cType, int ldc, long long strideC, int count

// Copies
cublasStatus_t cublasSetVector(PRIMER_VECTOR_COPY);
cublasStatus_t cublasGetVector(PRIMER_VECTOR_COPY);
cublasStatus_t cublasSetMatrix(PRIMER_MATRIX_COPY);
cublasStatus_t cublasGetMatrix(PRIMER_MATRIX_COPY);
cublasStatus_t cublasSetVectorAsync(PRIMER_VECTOR_COPY, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(PRIMER_VECTOR_COPY, cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(PRIMER_MATRIX_COPY, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(PRIMER_MATRIX_COPY, cudaStream_t stream);

// A letter in the name gives the type: cublasSaxpy is for float, and cublasDaxpy for double.
#define PRIMER_BLAS_OF(T, S, s)                                                                                          \
    cublasStatus_t cublas##S##axpy(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy);  \
    cublasStatus_t cublas##S##scal(cublasHandle_t handle, int n, const T* alpha, T* x, int incx);                        \
    cublasStatus_t cublas##S##copy(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy);                  \
    cublasStatus_t cublas##S##swap(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy);                        \
    cublasStatus_t cublas##S##dot(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result);  \
    cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, int n, const T* x, int incx, T* result);                       \
    cublasStatus_t cublas##S##asum(cublasHandle_t handle, int n, const T* x, int incx, T* result);                       \
    cublasStatus_t cublasI##s##amax(cublasHandle_t handle, int n, const T* x, int incx, int* result);                    \
    cublasStatus_t cublasI##s##amin(cublasHandle_t handle, int n, const T* x, int incx, int* result);                    \
    cublasStatus_t cublas##S##gemv(PRIMER_GEMV(T));                                                                      \
    cublasStatus_t cublas##S##geam(PRIMER_GEAM(T));                                                                      \
    cublasStatus_t cublas##S##gemm(PRIMER_GEMM(T));                                                                      \
    cublasStatus_t cublas##S##gemmStridedBatched(PRIMER_GEMM_BATCH(T));
PRIMER_BLAS_OF(float, S, s)
PRIMER_BLAS_OF(double, D, d)
// NOLINTEND(bugprone-macro-parentheses)

// Products of other types
cublasStatus_t cublasHgemm(PRIMER_GEMM(__half));
cublasStatus_t cublasHgemmStridedBatched(PRIMER_GEMM_BATCH(__half));
cublasStatus_t cublasSgemmEx(PRIMER_GEMM_EX(float));
cublasStatus_t cublasGemmEx(PRIMER_GEMM_EX(void), cublasComputeType_t compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(PRIMER_GEMM_BATCH_EX, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);

}  // extern "C"

// The forms from before CUDA 11. cpu-nvcc knows a library's function by its name for the linker.
cublasStatus_t cublasGemmEx(PRIMER_GEMM_EX(void), cudaDataType compute, cublasGemmAlgo_t algorithm) __asm__("cublasGemmEx_v1");
cublasStatus_t cublasGemmStridedBatchedEx(PRIMER_GEMM_BATCH_EX, cudaDataType compute, cublasGemmAlgo_t algorithm) __asm__("cublasGemmStridedBatchedEx_v1");
// clang-format on
