// cuBLAS's gemv, a matrix times a vector, and geam, a sum of matrices.
#include "libraries/nvidia/blas_product.hpp"

namespace primer::emulator::blas {
namespace {

cublasStatus_t gemv(cublasHandle_t handle, cudaDataType type, cublasOperation_t trans, int m, int n,
                    const void* alphaAt, const void* aAt, int lda, const void* x, int incx,
                    const void* betaAt, void* y, int incy, Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](BlasCall& blas) {
        // Unlike gemm's, these sizes are those before the operation.
        const int rows = trans == CUBLAS_OP_N ? m : n;
        const int columns = trans == CUBLAS_OP_N ? n : m;
        const Matrix a = matrixAt({aAt, type, lda}, trans, rows, columns);
        const Parameters parameters(nullptr);
        parameters.requireOperation(1, trans);
        parameters.requireSize(2, "m", m);
        parameters.requireSize(3, "n", n);
        parameters.requireLeading(6, "lda", a);
        parameters.requireStep(11, "incy", incy);
        if (m == 0 || n == 0) return;
        const Scalar alpha = blas.scalar("alpha", alphaAt, type);
        const Scalar beta = blas.scalar("beta", betaAt, type);
        const Operand result{"y", vectorAt(y, type, rows, incy)};
        submitProduct(blas, alpha, {"A", a}, {"x", vectorAt(x, type, columns, incx)}, beta, result,
                      result);
    };
    return serveBlas(handle, body, caller);
}

void requireSafeInPlace(const Matrix& term, const Matrix& sum) {
    requireValid(
        term.data != sum.data || (!term.isTransposed && term.leading == sum.leading),
        "The result is also an input that is transposed, or has another leading dimension.",
        "store the result in a separate matrix.");
}

double termOf(double factor, const Matrix& matrix, int row, int column) {
    return factor == 0 ? 0 : factor * matrix.at(row, column);
}

cublasStatus_t geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                    int m, int n, const void* alphaAt, const Storage& aAt, const void* betaAt,
                    const Storage& bAt, const Storage& cAt, Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](BlasCall& blas) {
        const Matrix a = matrixAt(aAt, transa, m, n);
        const Matrix b = matrixAt(bAt, transb, m, n);
        const Matrix c = matrixAt(cAt, CUBLAS_OP_N, m, n);
        const Parameters parameters(c.type == CUDA_R_32F ? "SGEAM " : "DGEAM ");
        parameters.requireOperation(1, transa);
        parameters.requireOperation(2, transb);
        parameters.requireSize(3, "m", m);
        parameters.requireSize(4, "n", n);
        parameters.requireLeading(7, "lda", a);
        parameters.requireLeading(10, "ldb", b);
        parameters.requireLeading(12, "ldc", c);
        if (m == 0 || n == 0) return;
        requireSafeInPlace(a, c);
        requireSafeInPlace(b, c);
        const Scalar alpha = blas.scalar("alpha", alphaAt, c.type);
        const Scalar beta = blas.scalar("beta", betaAt, c.type);
        // With a factor of 0, the matrix may be null.
        if (alpha.isKnownNonZero()) blas.reads("A", a);
        if (beta.isKnownNonZero()) blas.reads("B", b);
        blas.writes("C", c);
        blas.submit([=] {
            for (int j = 0; j < n; ++j) {
                for (int i = 0; i < m; ++i)
                    c.set(i, j, termOf(alpha.value(), a, i, j) + termOf(beta.value(), b, i, j));
            }
        });
    };
    return serveBlas(handle, body, caller);
}

}  // namespace
}  // namespace primer::emulator::blas

using namespace primer::emulator::blas;

cublasStatus_t cublasSgemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                           const float* alpha, const float* a, int lda, const float* x, int incx,
                           const float* beta, float* y, int incy) {
    return gemv(handle, CUDA_R_32F, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

cublasStatus_t cublasDgemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                           const double* alpha, const double* a, int lda, const double* x, int incx,
                           const double* beta, double* y, int incy) {
    return gemv(handle, CUDA_R_64F, trans, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

cublasStatus_t cublasSgeam(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, const float* alpha,
                           const float* a, int lda, const float* beta, const float* b, int ldb,
                           float* c, int ldc) {
    return geam(handle, transa, transb, m, n, alpha, {a, CUDA_R_32F, lda}, beta,
                {b, CUDA_R_32F, ldb}, {c, CUDA_R_32F, ldc});
}

cublasStatus_t cublasDgeam(cublasHandle_t handle, cublasOperation_t transa,
                           cublasOperation_t transb, int m, int n, const double* alpha,
                           const double* a, int lda, const double* beta, const double* b, int ldb,
                           double* c, int ldc) {
    return geam(handle, transa, transb, m, n, alpha, {a, CUDA_R_64F, lda}, beta,
                {b, CUDA_R_64F, ldb}, {c, CUDA_R_64F, ldc});
}
