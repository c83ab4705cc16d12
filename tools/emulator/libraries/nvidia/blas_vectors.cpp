// cuBLAS's level 1: vectors.
#include <cmath>

#include "libraries/nvidia/blas_call.hpp"

using namespace primer::emulator::blas;

namespace {

void axpy(BlasCall& blas, const void* alphaAt, const Matrix& x, const Matrix& y) {
    if (x.rows == 0) return;
    const Scalar alpha = blas.scalar("alpha", alphaAt, x.type);
    if (alpha.isKnownZero()) return;
    blas.reads("x", x);
    blas.writes("y", y);
    blas.reads("y", y);
    blas.submitWork(blas.context.stream, [=] {
        const double factor = alpha.value();
        for (int i = 0; i < x.rows; ++i) y.set(i, 0, std::fma(factor, x.at(i), y.at(i)));
    });
}

void scal(BlasCall& blas, const void* alphaAt, const Matrix& x) {
    if (x.rows == 0 || x.leading <= 0) return;
    const Scalar alpha = blas.scalar("alpha", alphaAt, x.type);
    blas.writes("x", x);
    if (alpha.isKnownNonZero()) blas.reads("x", x);  // programs clear new memory this way
    blas.submitWork(blas.context.stream, [=] {
        const double factor = alpha.value();
        for (int i = 0; i < x.rows; ++i) x.set(i, 0, factor * x.at(i));
    });
}

void copyOrSwap(BlasCall& blas, const Matrix& x, const Matrix& y, bool swaps) {
    blas.writes("y", y);
    swaps ? blas.writes("x", x) : blas.reads("x", x);
    blas.submitWork(blas.context.stream, [=] {
        for (int i = 0; i < x.rows; ++i) {
            const double value = x.at(i);
            if (swaps) x.set(i, 0, y.at(i));
            y.set(i, 0, value);
        }
    });
}

// A GPU adds in a tree, which loses little. A wide sum comes closer to that than a float would.
long double sumOfProducts(const Matrix& x, const Matrix& y) {
    long double sum = 0;
    for (int i = 0; i < x.rows; ++i) sum += static_cast<long double>(x.at(i)) * y.at(i);
    return sum;
}

void dot(BlasCall& blas, const Matrix& x, const Matrix& y, void* result) {
    blas.reads("x", x);
    blas.reads("y", y);
    blas.submitForResult([=] { return sumOfProducts(x, y); }, result, x.type);
}

double lengthOf(const Matrix& x) {
    return static_cast<double>(std::sqrt(sumOfProducts(x, x)));
}

double sumOfMagnitudes(const Matrix& x) {
    long double sum = 0;
    for (int i = 0; i < x.rows; ++i) sum += std::abs(x.at(i));
    return static_cast<double>(sum);
}

// The first element whose magnitude no other beats. BLAS counts from 1.
template <typename Beats>
double placeOf(const Matrix& x) {
    int best = 0;
    for (int i = 1; i < x.rows; ++i) {
        if (Beats()(std::abs(x.at(i)), std::abs(x.at(best)))) best = i;
    }
    return x.rows == 0 ? 0 : best + 1;
}

void summarise(BlasCall& blas, Matrix x, double (*summary)(const Matrix&), void* result,
               cudaDataType resultType) {
    if (x.leading <= 0) x.rows = 0;
    blas.reads("x", x);
    blas.submitForResult([=] { return summary(x); }, result, resultType);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define PRIMER_SUMMARY(name, T, type, summary, Result, resultType)                                       \
    PRIMER_BLAS_FUNCTION(name, (cublasHandle_t handle, int n, const T* x, int incx, Result* result),     \
        summarise(blas, vectorAt({x, type, incx}, n), summary, result, resultType))
#define PRIMER_VECTOR_FUNCTIONS(T, type, S, s)                                                           \
    PRIMER_BLAS_FUNCTION(cublas##S##axpy, (cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy), \
        axpy(blas, alpha, vectorAt({x, type, incx}, n), vectorAt({y, type, incy}, n)))                   \
    PRIMER_BLAS_FUNCTION(cublas##S##scal, (cublasHandle_t handle, int n, const T* alpha, T* x, int incx), \
        scal(blas, alpha, vectorAt({x, type, incx}, n)))                                                 \
    PRIMER_BLAS_FUNCTION(cublas##S##copy, (cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy), \
        copyOrSwap(blas, vectorAt({x, type, incx}, n), vectorAt({y, type, incy}, n), false))             \
    PRIMER_BLAS_FUNCTION(cublas##S##swap, (cublasHandle_t handle, int n, T* x, int incx, T* y, int incy), \
        copyOrSwap(blas, vectorAt({x, type, incx}, n), vectorAt({y, type, incy}, n), true))              \
    PRIMER_BLAS_FUNCTION(cublas##S##dot, (cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result), \
        dot(blas, vectorAt({x, type, incx}, n), vectorAt({y, type, incy}, n), result))                   \
    PRIMER_SUMMARY(cublas##S##nrm2, T, type, lengthOf, T, type)                                          \
    PRIMER_SUMMARY(cublas##S##asum, T, type, sumOfMagnitudes, T, type)                                   \
    PRIMER_SUMMARY(cublasI##s##amax, T, type, placeOf<std::greater<>>, int, CUDA_R_32I)                  \
    PRIMER_SUMMARY(cublasI##s##amin, T, type, placeOf<std::less<>>, int, CUDA_R_32I)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
PRIMER_VECTOR_FUNCTIONS(float, CUDA_R_32F, S, s)
PRIMER_VECTOR_FUNCTIONS(double, CUDA_R_64F, D, d)
