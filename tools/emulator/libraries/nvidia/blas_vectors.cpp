// cuBLAS's level 1: vectors.
#include <cmath>
#include <functional>

#include "libraries/nvidia/blas_call.hpp"

namespace primer::emulator::blas {
namespace {

cublasStatus_t axpy(cublasHandle_t handle, cudaDataType type, int n, const void* alphaAt,
                    const void* xAt, int incx, void* yAt, int incy,
                    Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](BlasCall& blas) {
        if (n <= 0) return;
        const Scalar alpha = blas.scalar("alpha", alphaAt, type);
        if (alpha.isKnownZero()) return;
        const Matrix x = vectorAt(xAt, type, n, incx);
        const Matrix y = vectorAt(yAt, type, n, incy);
        blas.reads("x", x);
        blas.writes("y", y);
        blas.reads("y", y);
        blas.submit([=] {
            const double factor = alpha.value();
            for (int i = 0; i < n; ++i) y.set(i, 0, std::fma(factor, x.at(i), y.at(i)));
        });
    };
    return serveBlas(handle, body, caller);
}

cublasStatus_t scal(cublasHandle_t handle, cudaDataType type, int n, const void* alphaAt, void* xAt,
                    int incx, Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](BlasCall& blas) {
        if (n <= 0 || incx <= 0) return;
        const Scalar alpha = blas.scalar("alpha", alphaAt, type);
        const Matrix x = vectorAt(xAt, type, n, incx);
        blas.writes("x", x);
        if (alpha.isKnownNonZero()) blas.reads("x", x);  // programs clear new memory this way
        blas.submit([=] {
            const double factor = alpha.value();
            for (int i = 0; i < n; ++i) x.set(i, 0, factor * x.at(i));
        });
    };
    return serveBlas(handle, body, caller);
}

enum class Transfer { Copy, Swap };

cublasStatus_t copyOrSwap(cublasHandle_t handle, cudaDataType type, int n, const void* xAt,
                          int incx, void* yAt, int incy, Transfer transfer,
                          Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](BlasCall& blas) {
        const Matrix x = vectorAt(xAt, type, n, incx);
        const Matrix y = vectorAt(yAt, type, n, incy);
        blas.writes("y", y);
        transfer == Transfer::Swap ? blas.writes("x", x) : blas.reads("x", x);
        blas.submit([=] {
            for (int i = 0; i < n; ++i) {
                const double value = x.at(i);
                if (transfer == Transfer::Swap) x.set(i, 0, y.at(i));
                y.set(i, 0, value);
            }
        });
    };
    return serveBlas(handle, body, caller);
}

// A GPU adds in a tree, which loses little. A wide sum comes closer to that than a float would.
cublasStatus_t dot(cublasHandle_t handle, cudaDataType type, int n, const void* xAt, int incx,
                   const void* yAt, int incy, void* result, Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](BlasCall& blas) {
        const Matrix x = vectorAt(xAt, type, n, incx);
        const Matrix y = vectorAt(yAt, type, n, incy);
        blas.reads("x", x);
        blas.reads("y", y);
        const auto sumOfProducts = [=] {
            long double sum = 0;
            for (int i = 0; i < n; ++i) sum += static_cast<long double>(x.at(i)) * y.at(i);
            return static_cast<double>(sum);
        };
        blas.submitForResult(sumOfProducts, result, type);
    };
    return serveBlas(handle, body, caller);
}

double lengthOf(const Matrix& x) {
    long double sum = 0;
    for (int i = 0; i < x.rows(); ++i) sum += static_cast<long double>(x.at(i)) * x.at(i);
    return static_cast<double>(std::sqrt(sum));
}

double sumOfMagnitudes(const Matrix& x) {
    long double sum = 0;
    for (int i = 0; i < x.rows(); ++i) sum += std::abs(x.at(i));
    return static_cast<double>(sum);
}

// The first element whose magnitude no other beats. BLAS counts from 1.
template <typename Beats>
double placeOf(const Matrix& x) {
    int best = 0;
    for (int i = 1; i < x.rows(); ++i) {
        if (Beats()(std::abs(x.at(i)), std::abs(x.at(best)))) best = i;
    }
    return x.rows() == 0 ? 0 : best + 1;
}

cublasStatus_t summarise(cublasHandle_t handle, cudaDataType type, int n, const void* xAt, int incx,
                         double (*summary)(const Matrix&), void* result, cudaDataType resultType,
                         Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto body = [&](BlasCall& blas) {
        const Matrix x = vectorAt(xAt, type, incx > 0 ? n : 0, incx);
        blas.reads("x", x);
        blas.submitForResult([=] { return summary(x); }, result, resultType);
    };
    return serveBlas(handle, body, caller);
}

}  // namespace
}  // namespace primer::emulator::blas

using namespace primer::emulator::blas;

cublasStatus_t cublasSaxpy(cublasHandle_t handle, int n, const float* alpha, const float* x,
                           int incx, float* y, int incy) {
    return axpy(handle, CUDA_R_32F, n, alpha, x, incx, y, incy);
}

cublasStatus_t cublasDaxpy(cublasHandle_t handle, int n, const double* alpha, const double* x,
                           int incx, double* y, int incy) {
    return axpy(handle, CUDA_R_64F, n, alpha, x, incx, y, incy);
}

cublasStatus_t cublasSscal(cublasHandle_t handle, int n, const float* alpha, float* x, int incx) {
    return scal(handle, CUDA_R_32F, n, alpha, x, incx);
}

cublasStatus_t cublasDscal(cublasHandle_t handle, int n, const double* alpha, double* x, int incx) {
    return scal(handle, CUDA_R_64F, n, alpha, x, incx);
}

cublasStatus_t cublasScopy(cublasHandle_t handle, int n, const float* x, int incx, float* y,
                           int incy) {
    return copyOrSwap(handle, CUDA_R_32F, n, x, incx, y, incy, Transfer::Copy);
}

cublasStatus_t cublasDcopy(cublasHandle_t handle, int n, const double* x, int incx, double* y,
                           int incy) {
    return copyOrSwap(handle, CUDA_R_64F, n, x, incx, y, incy, Transfer::Copy);
}

cublasStatus_t cublasSswap(cublasHandle_t handle, int n, float* x, int incx, float* y, int incy) {
    return copyOrSwap(handle, CUDA_R_32F, n, x, incx, y, incy, Transfer::Swap);
}

cublasStatus_t cublasDswap(cublasHandle_t handle, int n, double* x, int incx, double* y, int incy) {
    return copyOrSwap(handle, CUDA_R_64F, n, x, incx, y, incy, Transfer::Swap);
}

cublasStatus_t cublasSdot(cublasHandle_t handle, int n, const float* x, int incx, const float* y,
                          int incy, float* result) {
    return dot(handle, CUDA_R_32F, n, x, incx, y, incy, result);
}

cublasStatus_t cublasDdot(cublasHandle_t handle, int n, const double* x, int incx, const double* y,
                          int incy, double* result) {
    return dot(handle, CUDA_R_64F, n, x, incx, y, incy, result);
}

cublasStatus_t cublasSnrm2(cublasHandle_t handle, int n, const float* x, int incx, float* result) {
    return summarise(handle, CUDA_R_32F, n, x, incx, lengthOf, result, CUDA_R_32F);
}

cublasStatus_t cublasDnrm2(cublasHandle_t handle, int n, const double* x, int incx,
                           double* result) {
    return summarise(handle, CUDA_R_64F, n, x, incx, lengthOf, result, CUDA_R_64F);
}

cublasStatus_t cublasSasum(cublasHandle_t handle, int n, const float* x, int incx, float* result) {
    return summarise(handle, CUDA_R_32F, n, x, incx, sumOfMagnitudes, result, CUDA_R_32F);
}

cublasStatus_t cublasDasum(cublasHandle_t handle, int n, const double* x, int incx,
                           double* result) {
    return summarise(handle, CUDA_R_64F, n, x, incx, sumOfMagnitudes, result, CUDA_R_64F);
}

cublasStatus_t cublasIsamax(cublasHandle_t handle, int n, const float* x, int incx, int* result) {
    return summarise(handle, CUDA_R_32F, n, x, incx, placeOf<std::greater<>>, result, CUDA_R_32I);
}

cublasStatus_t cublasIdamax(cublasHandle_t handle, int n, const double* x, int incx, int* result) {
    return summarise(handle, CUDA_R_64F, n, x, incx, placeOf<std::greater<>>, result, CUDA_R_32I);
}

cublasStatus_t cublasIsamin(cublasHandle_t handle, int n, const float* x, int incx, int* result) {
    return summarise(handle, CUDA_R_32F, n, x, incx, placeOf<std::less<>>, result, CUDA_R_32I);
}

cublasStatus_t cublasIdamin(cublasHandle_t handle, int n, const double* x, int incx, int* result) {
    return summarise(handle, CUDA_R_64F, n, x, incx, placeOf<std::less<>>, result, CUDA_R_32I);
}
