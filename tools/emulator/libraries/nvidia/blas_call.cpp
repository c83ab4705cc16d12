#include "libraries/nvidia/blas_call.hpp"

namespace primer::emulator::blas {
namespace {

constexpr const char* kPointerModeFix =
    "pass the address of a host variable, or call cublasSetPointerMode with "
    "CUBLAS_POINTER_MODE_DEVICE first.";

Matrix scalarAt(const char* name, const void* pointer, cudaDataType type) {
    requireValid(pointer != nullptr, "`" + std::string(name) + "` is a null pointer.",
                 "pass the address of a variable.");
    return vectorAt({pointer, type, 1}, 1);
}

}  // namespace

Scalar BlasCall::scalar(const char* name, const void* pointer, cudaDataType type) {
    const Matrix place = scalarAt(name, pointer, type);
    if (context.pointerMode == CUBLAS_POINTER_MODE_DEVICE) {
        reads(name, place);
        return {std::nullopt, place};
    }
    useOnHost(name, pointer, bytesOf(type), Access::Kind::Read, kPointerModeFix);
    return {place.load(0), place};
}

void BlasCall::submitForResult(const std::function<double()>& work, void* result,
                               cudaDataType type) {
    const Matrix place = scalarAt("result", result, type);
    if (context.pointerMode == CUBLAS_POINTER_MODE_DEVICE) {
        writes("result", place);
        return submitWork(context.stream, [=] { place.store(0, work()); });
    }
    const auto value = std::make_shared<double>();
    submitWork(context.stream, [=] { *value = work(); }, Then::Wait);
    useOnHost("result", result, bytesOf(type), Access::Kind::Write, kPointerModeFix);
    place.store(0, *value);
}

void BlasCall::requireOperation(int number, cublasOperation_t operation) const {
    if (operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C) return;
    refuse(number, "An operation is not a cublasOperation_t.", "pass CUBLAS_OP_N or CUBLAS_OP_T.");
}

void BlasCall::requireSize(int number, const char* name, long long size) const {
    if (size >= 0) return;
    refuse(number, "`" + std::string(name) + "` is " + std::to_string(size) + ".",
           "give a size that is not negative.");
}

void BlasCall::requireLeading(int number, const char* name, const Matrix& matrix) const {
    const long long least = std::max(1LL, matrix.storedRows());
    if (matrix.leading >= least) return;
    refuse(number,
           "`" + std::string(name) + "` is " + std::to_string(matrix.leading) +
               ", but must be at least " + std::to_string(least) + ".",
           "cuBLAS stores a matrix column by column. Its leading dimension is the distance from "
           "one column to the next, so it is at least the number of rows before any transposing.");
}

void BlasCall::refuse(int number, const Text& cause, const Text& fix) const {
    if (printedName != nullptr)
        printf(" ** On entry to %s parameter number %d had an illegal value\n", printedName,
               number);
    throw LibraryRefusal{PRIMER_STATUS(CUBLAS_STATUS_INVALID_VALUE), cause, fix};
}

cublasStatus_t serveBlas(const Body& body, Caller caller, LibraryStatus runtimeFailed) {
    BlasCall blas(caller);
    return static_cast<cublasStatus_t>(blas.run([&] { body(blas); }, runtimeFailed));
}

}  // namespace primer::emulator::blas
