// The arithmetic of gemm and gemv.
#pragma once

#include "libraries/nvidia/blas_call.hpp"

namespace primer::emulator::blas {

struct Operand {
    const char* name;
    Matrix matrix;
};

// The type of alpha and beta.
cudaDataType scalarTypeOf(cublasComputeType_t compute);

// Throws CUBLAS_STATUS_NOT_SUPPORTED if cuBLAS has no product for these types.
void requireTypesThatFit(const Call& call, cudaDataType scalar, cudaDataType a, cudaDataType b,
                         cudaDataType c);

// What is done to each result before it is stored. It may be empty.
using Epilogue = std::function<double(long long row, double value)>;

// d = epilogue(alpha * a * b + beta * c), for each matrix of the batch. A term whose factor is 0 is
// not read.
void multiplyMatrices(double alpha, const Matrix& a, const Matrix& b, double beta, const Matrix& c,
                      const Matrix& d, const Epilogue& epilogue);

// The same, as work in the handle's stream.
void submitProduct(BlasCall& blas, const Scalar& alpha, const Operand& a, const Operand& b,
                   const Scalar& beta, const Operand& c, const Operand& d,
                   const Epilogue& epilogue = {});

}  // namespace primer::emulator::blas
