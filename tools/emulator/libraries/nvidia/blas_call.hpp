// What every cuBLAS function shares: the handle, the checks of sizes, and alpha and beta.
#pragma once

#include <functional>

#include "emulator/blas_api.h"
#include "libraries/nvidia/blas_matrix.hpp"
#include "libraries/nvidia/library_call.hpp"
#include "libraries/nvidia/routine_builder.hpp"

struct cublasContext {  // NOLINT(readability-identifier-naming)
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
};

namespace primer::emulator::blas {

// A value from the host is copied at the call. One on the device is read when the work runs.
struct Scalar {
    double copied;
    const void* onDevice;
    cudaDataType type;

    double value() const { return onDevice != nullptr ? load(type, onDevice) : copied; }
    bool isKnownZero() const { return onDevice == nullptr && copied == 0; }
    bool isKnownNonZero() const { return onDevice == nullptr && copied != 0; }
};

class BlasCall {
public:
    BlasCall(Call& from, cublasContext& handle) : call(from), context(handle), routine_(from) {}

    Scalar scalar(const char* name, const void* pointer, cudaDataType type);

    void reads(const char* name, const Matrix& matrix) { routine_.reads(name, matrix.area()); }
    void writes(const char* name, const Matrix& matrix) { routine_.writes(name, matrix.area()); }

    void submit(std::function<void()> work, Call::Then then = Call::Then::Return);

    // A result on the host makes the call wait.
    void submitForResult(std::function<double()> work, void* result, cudaDataType type);

    Call& call;
    cublasContext& context;

private:
    RoutineBuilder routine_;
};

cublasStatus_t serveBlas(cublasHandle_t handle, const std::function<void(BlasCall&)>& body,
                         Caller caller = PRIMER_LIBRARY_CALLER);

cublasStatus_t serveWithoutHandle(const std::function<void(Call&)>& body,
                                  Caller caller = PRIMER_LIBRARY_CALLER);

// Throws CUBLAS_STATUS_NOT_INITIALIZED unless all is well.
void requireInitialised(bool isInitialised, const Text& cause, const Text& fix);

// Throws CUBLAS_STATUS_INVALID_VALUE unless all is well.
void requireValid(bool isValid, const Text& cause, const Text& fix);

// The same for a matrix function, where cuBLAS also prints the routine's name and the wrong
// parameter's number. gemv prints nothing, and so gives no name.
class Parameters {
public:
    explicit Parameters(const char* routine) : routine_(routine) {}

    void requireOperation(int number, cublasOperation_t operation) const;
    void requireSize(int number, const char* name, int size) const;
    void requireLeading(int number, const char* name, const Matrix& matrix) const;
    void requireStep(int number, const char* name, int step) const;

private:
    [[noreturn]] void refuse(int number, const Text& cause, const Text& fix) const;

    const char* routine_;
};

}  // namespace primer::emulator::blas
