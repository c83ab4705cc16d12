// The matrix product behind gemm, gemv and cublasLtMatmul.
#pragma once

#include "libraries/nvidia/blas_call.hpp"

namespace primer::emulator::blas {

// The type of alpha and beta.
cudaDataType scalarTypeOf(cublasComputeType_t compute);

// d = epilogue(alpha * a * b + beta * c), for each matrix of the batch. A term whose factor is 0 is
// not read.
struct Product {
    Matrix a, b, c, d;
    Scalar alpha{}, beta{};
    std::function<double(long long row, double value)> epilogue{};  // it may be empty

    // Throws CUBLAS_STATUS_NOT_SUPPORTED if cuBLAS has no product for these types.
    void requireTypesThatFit(const BlasCall& blas, cudaDataType scalar) const;

    // Computes it as work in the call's stream. The names are those of b, c and d.
    void submit(BlasCall& blas, const char* bName, const char* cName, const char* dName) const;
};

// What cuBLAS prints about a wrong leading dimension: the routine's name, and the parameter's
// number.
struct Numbering {
    const char* routine;
    int lda = 8, ldb = 10, ldc = 13;
};

// Checks the arguments, and submits C = alpha A B + beta C.
void gemm(BlasCall& blas, const Numbering& numbering, cudaDataType scalarType, const void* alpha,
          const Matrix& a, const Matrix& b, const void* beta, const Storage& cAt);

}  // namespace primer::emulator::blas
