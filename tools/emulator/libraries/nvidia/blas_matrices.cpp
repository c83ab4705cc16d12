// cuBLAS's gemm, the matrix product; gemv, a matrix times a vector; and geam, a sum of matrices.
#include "libraries/nvidia/blas_product.hpp"

using namespace primer::emulator::blas;

namespace {

// Unlike gemm's, m and n are the sizes before the operation.
void gemv(BlasCall& blas, cublasOperation_t trans, int m, int n, const void* alpha,
          const Storage& aAt, const Storage& xAt, const void* beta, const Storage& yAt) {
    const Matrix stored{aAt, CUBLAS_OP_N, m, n};
    const Matrix a = trans == CUBLAS_OP_N ? stored : stored.transposed();
    blas.requireOperation(1, trans);
    blas.requireSize(2, "m", m);
    blas.requireSize(3, "n", n);
    blas.requireLeading(6, "lda", a);
    requireValid(yAt.leading != 0, "`incy` is 0.", "pass 1 for a vector with no gaps.");
    if (m == 0 || n == 0) return;
    const Matrix x = vectorAt(xAt, a.columns), y = vectorAt(yAt, a.rows);
    Product{a, x, y, y, blas.scalar("alpha", alpha, a.type), blas.scalar("beta", beta, a.type)}
        .submit(blas, "x", "y", "y");
}

double termOf(double factor, const Matrix& matrix, int row, int column) {
    return factor == 0 ? 0 : factor * matrix.at(row, column);
}

void geam(BlasCall& blas, const void* alphaAt, const Matrix& a, const void* betaAt, const Matrix& b,
          const Storage& cAt) {
    const Matrix c{cAt, CUBLAS_OP_N, a.rows, a.columns};
    blas.printedName = c.type == CUDA_R_32F ? "SGEAM " : "DGEAM ";
    blas.requireOperation(1, a.operation);
    blas.requireOperation(2, b.operation);
    blas.requireSize(3, "m", c.rows);
    blas.requireSize(4, "n", c.columns);
    blas.requireLeading(7, "lda", a);
    blas.requireLeading(10, "ldb", b);
    blas.requireLeading(12, "ldc", c);
    if (c.rows == 0 || c.columns == 0) return;
    for (const Matrix& term : {a, b}) {
        requireValid(
            term.data != c.data || (!term.isTransposed() && term.leading == c.leading),
            "The result is also an input that is transposed, or has another leading dimension.",
            "store the result in a separate matrix.");
    }
    const Scalar alpha = blas.scalar("alpha", alphaAt, c.type);
    const Scalar beta = blas.scalar("beta", betaAt, c.type);
    // With a factor of 0, the matrix may be null.
    if (alpha.isKnownNonZero()) blas.reads("A", a);
    if (beta.isKnownNonZero()) blas.reads("B", b);
    blas.writes("C", c);
    blas.submitWork(blas.context.stream, [=] {
        for (int j = 0; j < c.columns; ++j) {
            for (int i = 0; i < c.rows; ++i)
                c.set(i, j, termOf(alpha.value(), a, i, j) + termOf(beta.value(), b, i, j));
        }
    });
}

}  // namespace

// cublas_v2.h has the lists of parameters.
// clang-format off
#define PRIMER_GEMV_AND_GEAM(T, type, S)                                                           \
    PRIMER_BLAS_FUNCTION(cublas##S##gemv, (PRIMER_GEMV(T)),                                        \
        gemv(blas, trans, m, n, alpha, {a, type, lda}, {x, type, incx}, beta, {y, type, incy}))    \
    PRIMER_BLAS_FUNCTION(cublas##S##geam, (PRIMER_GEAM(T)),                                        \
        geam(blas, alpha, {{a, type, lda}, transa, m, n}, beta, {{b, type, ldb}, transb, m, n}, {c, type, ldc}))
PRIMER_GEMV_AND_GEAM(float, CUDA_R_32F, S)
PRIMER_GEMV_AND_GEAM(double, CUDA_R_64F, D)

#define PRIMER_GEMMS(T, type, S)                                                                   \
    PRIMER_BLAS_FUNCTION(cublas##S##gemm, (PRIMER_GEMM(T)),                                        \
        gemm(blas, {#S "GEMM "}, type, alpha, {{a, type, lda}, transa, m, k},                      \
             {{b, type, ldb}, transb, k, n}, beta, {c, type, ldc}))                                \
    PRIMER_BLAS_FUNCTION(cublas##S##gemmStridedBatched, (PRIMER_GEMM_BATCH(T)),                    \
        gemm(blas, {#S "gemmStridedBatched"}, type, alpha, {{a, type, lda, strideA}, transa, m, k, count}, \
             {{b, type, ldb, strideB}, transb, k, n, count}, beta, {c, type, ldc, strideC}))
PRIMER_GEMMS(float, CUDA_R_32F, S)
PRIMER_GEMMS(double, CUDA_R_64F, D)
PRIMER_GEMMS(__half, CUDA_R_16F, H)

PRIMER_BLAS_FUNCTION(cublasSgemmEx, (PRIMER_GEMM_EX(float)),
    gemm(blas, {"SGEMM_EX "}, CUDA_R_32F, alpha, {{a, aType, lda}, transa, m, k},
         {{b, bType, ldb}, transb, k, n}, beta, {c, cType, ldc}))

#define PRIMER_MIXED_GEMMS(Compute, scalarType)                                                    \
    PRIMER_BLAS_FUNCTION(cublasGemmEx, (PRIMER_GEMM_EX(void), Compute compute, cublasGemmAlgo_t),  \
        gemm(blas, {"GEMM_EX ", 9, 12, 16}, scalarType, alpha, {{a, aType, lda}, transa, m, k},    \
             {{b, bType, ldb}, transb, k, n}, beta, {c, cType, ldc}))                              \
    PRIMER_BLAS_FUNCTION(cublasGemmStridedBatchedEx, (PRIMER_GEMM_BATCH_EX, Compute compute, cublasGemmAlgo_t), \
        gemm(blas, {"GEMM_EX ", 9, 13, 18}, scalarType, alpha, {{a, aType, lda, strideA}, transa, m, k, count}, \
             {{b, bType, ldb, strideB}, transb, k, n, count}, beta, {c, cType, ldc, strideC}))
PRIMER_MIXED_GEMMS(cublasComputeType_t, scalarTypeOf(compute))
PRIMER_MIXED_GEMMS(cudaDataType, compute)
// clang-format on
