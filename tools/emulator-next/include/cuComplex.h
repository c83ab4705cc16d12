// Stands in for the CUDA Toolkit's header of the same name: complex numbers as pairs.
#pragma once

#include <cuda_runtime.h>

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
// clang-format off
#define PRIMER_COMPLEX(Complex, Real, f)                                                           \
    PRIMER_INLINE Complex make_##Complex(Real real, Real imaginary) { return {real, imaginary}; }  \
    PRIMER_INLINE Real cuCreal##f(Complex a) { return a.x; }                                       \
    PRIMER_INLINE Real cuCimag##f(Complex a) { return a.y; }                                       \
    PRIMER_INLINE Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                         \
    PRIMER_INLINE Complex cuConj##f(Complex a) { return {a.x, -a.y}; }                             \
    PRIMER_INLINE Complex cuCadd##f(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }       \
    PRIMER_INLINE Complex cuCsub##f(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }       \
    PRIMER_INLINE Complex cuCmul##f(Complex a, Complex b) {                                        \
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                     \
    }                                                                                              \
    PRIMER_INLINE Complex cuCfma##f(Complex a, Complex b, Complex c) {                             \
        return cuCadd##f(cuCmul##f(a, b), c);                                                      \
    }                                                                                              \
    PRIMER_INLINE Complex cuCdiv##f(Complex a, Complex b) {                                        \
        const long double x = b.x, y = b.y; /* wide enough that the squares cannot overflow */     \
        const long double norm = x * x + y * y;                                                    \
        return {Real((a.x * x + a.y * y) / norm), Real((a.y * x - a.x * y) / norm)};               \
    }
PRIMER_COMPLEX(cuFloatComplex, float, f)
PRIMER_COMPLEX(cuDoubleComplex, double, )
#undef PRIMER_COMPLEX

PRIMER_INLINE cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
PRIMER_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
PRIMER_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {float(a.x), float(a.y)}; }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
