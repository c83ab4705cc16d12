#include "libraries/nvidia/blas_call.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

namespace primer::emulator::blas {
namespace {

constexpr const char* kPointerModeFix =
    "pass the address of a host variable, or call cublasSetPointerMode with "
    "CUBLAS_POINTER_MODE_DEVICE first.";

void requireGiven(const char* name, const void* pointer) {
    requireValid(pointer != nullptr, "`" + std::string(name) + "` is a null pointer.",
                 "pass the address of a variable.");
}

}  // namespace

Scalar BlasCall::scalar(const char* name, const void* pointer, cudaDataType type) {
    requireGiven(name, pointer);
    if (context.pointerMode == CUBLAS_POINTER_MODE_DEVICE) {
        reads(name, vectorAt(pointer, type, 1, 1));
        return {0, pointer, type};
    }
    useOnHost(call, name, pointer, bytesOf(type), Access::Kind::Read, kPointerModeFix);
    return {load(type, pointer), nullptr, type};
}

void BlasCall::submit(std::function<void()> work, Call::Then then) {
    routine_.submit(context.stream, std::move(work), then);
}

void BlasCall::submitForResult(std::function<double()> work, void* result, cudaDataType type) {
    requireGiven("result", result);
    if (context.pointerMode == CUBLAS_POINTER_MODE_DEVICE) {
        writes("result", vectorAt(result, type, 1, 1));
        submit([=] { store(type, result, work()); });
        return;
    }
    const auto value = std::make_shared<double>();
    routine_.submit(context.stream, [=] { *value = work(); }, Call::Then::Wait);
    useOnHost(call, "result", result, bytesOf(type), Access::Kind::Write, kPointerModeFix);
    store(type, result, *value);
}

cublasStatus_t serveWithoutHandle(const std::function<void(Call&)>& body, Caller caller) {
    return static_cast<cublasStatus_t>(
        serveLibrary(body, PRIMER_STATUS(CUBLAS_STATUS_EXECUTION_FAILED), caller));
}

void requireInitialised(bool isInitialised, const Text& cause, const Text& fix) {
    if (!isInitialised)
        throw LibraryRefusal{PRIMER_STATUS(CUBLAS_STATUS_NOT_INITIALIZED), cause, fix};
}

void requireValid(bool isValid, const Text& cause, const Text& fix) {
    if (!isValid) throw LibraryRefusal{PRIMER_STATUS(CUBLAS_STATUS_INVALID_VALUE), cause, fix};
}

void Parameters::requireOperation(int number, cublasOperation_t operation) const {
    if (operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C) return;
    refuse(number, "An operation is not a cublasOperation_t.", "pass CUBLAS_OP_N or CUBLAS_OP_T.");
}

void Parameters::requireSize(int number, const char* name, int size) const {
    if (size >= 0) return;
    refuse(number, "`" + std::string(name) + "` is " + std::to_string(size) + ".",
           "give a size that is not negative.");
}

void Parameters::requireLeading(int number, const char* name, const Matrix& matrix) const {
    const long long least = std::max(1LL, matrix.storedRows);
    if (matrix.leading >= least) return;
    refuse(number,
           "`" + std::string(name) + "` is " + std::to_string(matrix.leading) +
               ", but must be at least " + std::to_string(least) + ".",
           "cuBLAS stores a matrix column by column. Its leading dimension is the distance from "
           "one column to the next, so it is at least the number of rows before any transposing.");
}

void Parameters::requireStep(int number, const char* name, int step) const {
    if (step != 0) return;
    refuse(number, "`" + std::string(name) + "` is 0.", "pass 1 for a vector with no gaps.");
}

void Parameters::refuse(int number, const Text& cause, const Text& fix) const {
    if (routine_ != nullptr)
        std::printf(" ** On entry to %s parameter number %d had an illegal value\n", routine_,
                    number);
    throw LibraryRefusal{PRIMER_STATUS(CUBLAS_STATUS_INVALID_VALUE), cause, fix};
}

}  // namespace primer::emulator::blas
