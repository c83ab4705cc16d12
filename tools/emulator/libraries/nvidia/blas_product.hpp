// The arithmetic of gemm and gemv.
#pragma once

#include "libraries/nvidia/blas_call.hpp"

namespace primer::emulator::blas {

struct Operand {
    const char* name;
    Matrix matrix;
};

// c = alpha * a * b + beta * c, for each matrix of the batch. A term whose factor is 0 is not read.
void submitProduct(BlasCall& blas, const Scalar& alpha, const Operand& a, const Operand& b,
                   const Scalar& beta, const Operand& c);

}  // namespace primer::emulator::blas
