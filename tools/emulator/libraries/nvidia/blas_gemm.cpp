// cuBLAS's gemm, the matrix product, in all its forms.
#include "libraries/nvidia/blas_product.hpp"

namespace primer::emulator::blas {
namespace {

// What cuBLAS prints about a wrong leading dimension: the routine's name, and the parameter's
// number.
struct Numbering {
    const char* routine;
    int lda;
    int ldb;
    int ldc;
};

struct Shape {
    cublasOperation_t transa;
    cublasOperation_t transb;
    int m;
    int n;
    int k;
    int count = 1;
};

cublasStatus_t gemm(cublasHandle_t handle, const Numbering& numbering, const Shape& shape,
                    cudaDataType scalarType, const void* alphaAt, const Storage& aAt,
                    const Storage& bAt, const void* betaAt, const Storage& cAt,
                    Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](BlasCall& blas) {
        const Matrix a = matrixAt(aAt, shape.transa, shape.m, shape.k, shape.count);
        const Matrix b = matrixAt(bAt, shape.transb, shape.k, shape.n, shape.count);
        const Matrix c = matrixAt(cAt, CUBLAS_OP_N, shape.m, shape.n, shape.count);
        const Parameters parameters(numbering.routine);
        parameters.requireOperation(1, shape.transa);
        parameters.requireOperation(2, shape.transb);
        parameters.requireSize(3, "m", shape.m);
        parameters.requireSize(4, "n", shape.n);
        parameters.requireSize(5, "k", shape.k);
        parameters.requireLeading(numbering.lda, "lda", a);
        parameters.requireLeading(numbering.ldb, "ldb", b);
        parameters.requireLeading(numbering.ldc, "ldc", c);
        requireValid(shape.count >= 0, "The batch's size is negative.",
                     "check the order of the arguments.");
        if (shape.m == 0 || shape.n == 0 || shape.count == 0) return;
        requireTypesThatFit(blas.call, scalarType, a.type, b.type, c.type);
        const Scalar alpha = blas.scalar("alpha", alphaAt, scalarType);
        const Scalar beta = blas.scalar("beta", betaAt, scalarType);
        submitProduct(blas, alpha, {"A", a}, {"B", b}, beta, {"C", c}, {"C", c});
    };
    return serveBlas(handle, body, caller);
}

}  // namespace
}  // namespace primer::emulator::blas

using namespace primer::emulator::blas;

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const float* alpha,
                           const float* a, int lda, const float* b, int ldb, const float* beta,
                           float* c, int ldc) {
    return gemm(handle, {"SGEMM ", 8, 10, 13}, {transa, transb, m, n, k}, CUDA_R_32F, alpha,
                {a, CUDA_R_32F, lda}, {b, CUDA_R_32F, ldb}, beta, {c, CUDA_R_32F, ldc});
}

cublasStatus_t cublasDgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const double* alpha,
                           const double* a, int lda, const double* b, int ldb, const double* beta,
                           double* c, int ldc) {
    return gemm(handle, {"DGEMM ", 8, 10, 13}, {transa, transb, m, n, k}, CUDA_R_64F, alpha,
                {a, CUDA_R_64F, lda}, {b, CUDA_R_64F, ldb}, beta, {c, CUDA_R_64F, ldc});
}

cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, int k, const __half* alpha,
                           const __half* a, int lda, const __half* b, int ldb, const __half* beta,
                           __half* c, int ldc) {
    return gemm(handle, {"HGEMM ", 8, 10, 13}, {transa, transb, m, n, k}, CUDA_R_16F, alpha,
                {a, CUDA_R_16F, lda}, {b, CUDA_R_16F, ldb}, beta, {c, CUDA_R_16F, ldc});
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const float* alpha, const float* a, int lda,
                                         long long strideA, const float* b, int ldb,
                                         long long strideB, const float* beta, float* c, int ldc,
                                         long long strideC, int count) {
    return gemm(handle, {"SgemmStridedBatched", 8, 10, 13}, {transa, transb, m, n, k, count},
                CUDA_R_32F, alpha, {a, CUDA_R_32F, lda, strideA}, {b, CUDA_R_32F, ldb, strideB},
                beta, {c, CUDA_R_32F, ldc, strideC});
}

cublasStatus_t cublasDgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const double* alpha, const double* a, int lda,
                                         long long strideA, const double* b, int ldb,
                                         long long strideB, const double* beta, double* c, int ldc,
                                         long long strideC, int count) {
    return gemm(handle, {"DgemmStridedBatched", 8, 10, 13}, {transa, transb, m, n, k, count},
                CUDA_R_64F, alpha, {a, CUDA_R_64F, lda, strideA}, {b, CUDA_R_64F, ldb, strideB},
                beta, {c, CUDA_R_64F, ldc, strideC});
}

cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                         cublasOperation_t transb, int m, int n, int k,
                                         const __half* alpha, const __half* a, int lda,
                                         long long strideA, const __half* b, int ldb,
                                         long long strideB, const __half* beta, __half* c, int ldc,
                                         long long strideC, int count) {
    return gemm(handle, {"HgemmStridedBatched", 8, 10, 13}, {transa, transb, m, n, k, count},
                CUDA_R_16F, alpha, {a, CUDA_R_16F, lda, strideA}, {b, CUDA_R_16F, ldb, strideB},
                beta, {c, CUDA_R_16F, ldc, strideC});
}

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, int m, int n, int k, const float* alpha,
                             const void* a, cudaDataType aType, int lda, const void* b,
                             cudaDataType bType, int ldb, const float* beta, void* c,
                             cudaDataType cType, int ldc) {
    return gemm(handle, {"SGEMM_EX ", 8, 10, 13}, {transa, transb, m, n, k}, CUDA_R_32F, alpha,
                {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc});
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void* alpha,
                            const void* a, cudaDataType aType, int lda, const void* b,
                            cudaDataType bType, int ldb, const void* beta, void* c,
                            cudaDataType cType, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t /*algorithm*/) {
    return gemm(handle, {"GEMM_EX ", 9, 12, 16}, {transa, transb, m, n, k}, scalarTypeOf(compute),
                alpha, {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc});
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void* alpha, const void* a, cudaDataType aType,
                                          int lda, long long strideA, const void* b,
                                          cudaDataType bType, int ldb, long long strideB,
                                          const void* beta, void* c, cudaDataType cType, int ldc,
                                          long long strideC, int count, cublasComputeType_t compute,
                                          cublasGemmAlgo_t /*algorithm*/) {
    return gemm(handle, {"GEMM_EX ", 9, 13, 18}, {transa, transb, m, n, k, count},
                scalarTypeOf(compute), alpha, {a, aType, lda, strideA}, {b, bType, ldb, strideB},
                beta, {c, cType, ldc, strideC});
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void* alpha,
                            const void* a, cudaDataType aType, int lda, const void* b,
                            cudaDataType bType, int ldb, const void* beta, void* c,
                            cudaDataType cType, int ldc, cudaDataType compute,
                            cublasGemmAlgo_t /*algorithm*/) {
    return gemm(handle, {"GEMM_EX ", 9, 12, 16}, {transa, transb, m, n, k}, compute, alpha,
                {a, aType, lda}, {b, bType, ldb}, beta, {c, cType, ldc});
}

cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* a, cudaDataType aType, int lda, long long strideA, const void* b,
    cudaDataType bType, int ldb, long long strideB, const void* beta, void* c, cudaDataType cType,
    int ldc, long long strideC, int count, cudaDataType compute, cublasGemmAlgo_t /*algorithm*/) {
    return gemm(handle, {"GEMM_EX ", 9, 13, 18}, {transa, transb, m, n, k, count}, compute, alpha,
                {a, aType, lda, strideA}, {b, bType, ldb, strideB}, beta, {c, cType, ldc, strideC});
}
