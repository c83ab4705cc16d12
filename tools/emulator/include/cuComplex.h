// Stands in for the CUDA Toolkit's header of the same name: complex numbers as pairs.
#pragma once

#include <cuda_runtime.h>

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
// clang-format off
#define PRIMER_COMPLEX(Complex, Real, f)                                                               \
    PRIMER_HOST_DEVICE Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; } \
    PRIMER_HOST_DEVICE Real cuCreal##f(Complex a) { return a.x; }                                      \
    PRIMER_HOST_DEVICE Real cuCimag##f(Complex a) { return a.y; }                                      \
    PRIMER_HOST_DEVICE Real cuCabs##f(Complex a) {                                                     \
        const Real big = fmax##f(fabs##f(a.x), fabs##f(a.y)), ratio = fmin##f(fabs##f(a.x), fabs##f(a.y)) / big; \
        return big > 0 && isfinite(a.x) && isfinite(a.y) ? big * sqrt##f(1 + ratio * ratio) : fabs##f(a.x) + fabs##f(a.y); \
    }                                                                                                  \
    PRIMER_HOST_DEVICE Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                            \
    PRIMER_HOST_DEVICE Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }      \
    PRIMER_HOST_DEVICE Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }      \
    PRIMER_HOST_DEVICE Complex cuCmul##f(Complex a, Complex b) {                                       \
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                         \
    }                                                                                                  \
    PRIMER_HOST_DEVICE Complex cuCfma##f(Complex a, Complex b, Complex c) {                            \
        return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x};                             \
    }                                                                                                  \
    PRIMER_HOST_DEVICE Complex cuCdiv##f(Complex a, Complex b) {                                       \
        const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y)); /* so that no square overflows */        \
        a = {a.x * scale, a.y * scale};                                                                \
        b = {b.x * scale, b.y * scale};                                                                \
        const Real inverse = 1 / (b.x * b.x + b.y * b.y);                                              \
        return {(a.x * b.x + a.y * b.y) * inverse, (a.y * b.x - a.x * b.y) * inverse};                 \
    }
PRIMER_COMPLEX(cuFloatComplex, float, f)
PRIMER_COMPLEX(cuDoubleComplex, double, )

PRIMER_HOST_DEVICE cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
PRIMER_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
PRIMER_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {float(a.x), float(a.y)}; }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
