// What every cuBLAS function shares: the handle, the checks of sizes, and alpha and beta.
#pragma once

#include "libraries/nvidia/blas_matrix.hpp"
#include "libraries/nvidia/library_call.hpp"

namespace primer::emulator::blas {

// What a handle holds.
struct Context {
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
};

// A value from the host is copied at the call. One on the device is read when the work runs.
struct Scalar {
    std::optional<double> copied;
    Storage place;

    double value() const { return copied ? *copied : place.load(0); }
    bool isKnownZero() const { return copied == 0.0; }
    bool isKnownNonZero() const { return copied.value_or(0) != 0; }
};

class BlasCall : public LibraryCall {
public:
    using LibraryCall::LibraryCall;

    Scalar scalar(const char* name, const void* pointer, cudaDataType type);

    // A result on the host makes the call wait.
    void submitForResult(const std::function<double()>& work, void* result, cudaDataType type);

    // These throw CUBLAS_STATUS_INVALID_VALUE. For some routines, cuBLAS also prints `printedName`
    // and the wrong parameter's number.
    void requireOperation(int number, cublasOperation_t operation) const;
    void requireSize(int number, const char* name, long long size) const;
    void requireLeading(int number, const char* name, const Matrix& matrix) const;

    Context context;
    const char* printedName = nullptr;

private:
    [[noreturn]] void refuse(int number, const Text& cause, const Text& fix) const;
};

using Body = std::function<void(BlasCall&)>;
cublasStatus_t serveBlas(
    const Body& body, Caller caller = PRIMER_CALLER,
    LibraryStatus runtimeFailed = PRIMER_STATUS(CUBLAS_STATUS_EXECUTION_FAILED));

// The same for a function that takes a handle. The call gets a copy of its settings.
cublasStatus_t serveBlas(cublasHandle_t handle, const Body& body, Caller caller = PRIMER_CALLER);

// Defines such a function. `work` is its body, where `blas` is the call.
#define PRIMER_BLAS_FUNCTION(name, parameters, work)             \
    cublasStatus_t name parameters {                             \
        return serveBlas(handle, [&](BlasCall& blas) { work; }); \
    }

inline void requireValid(bool isValid, const Text& cause, const Text& fix) {
    require(isValid, PRIMER_STATUS(CUBLAS_STATUS_INVALID_VALUE), cause, fix);
}

}  // namespace primer::emulator::blas
