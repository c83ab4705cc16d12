// cublasSetMatrix and its relatives, which are two-dimensional copies.
#include "api/transfers.hpp"
#include "libraries/nvidia/blas_call.hpp"

using namespace primer::emulator;
using namespace primer::emulator::blas;

namespace {

// A vector is a matrix of one row, whose leading dimension is the step.
cublasStatus_t copyMatrix(PRIMER_MATRIX_COPY, cudaMemcpyKind kind, AsyncStream stream = {},
                          Caller caller = PRIMER_CALLER) {
    const auto copy = [&](BlasCall& blas) {
        requireValid(rows >= 0 && columns >= 0 && elementBytes > 0 && fromStep > 0 && toStep > 0,
                     "A size is negative, or an element's size or a step is not positive.",
                     "check the order of the arguments.");
        require(columns <= 1 || (fromStep >= rows && toStep >= rows),
                "A leading dimension is less than the number of rows.",
                "give the distance from one column to the next, in elements.");
        const auto bytes = static_cast<size_t>(elementBytes);
        Box box{rows * bytes, static_cast<size_t>(columns)};
        if (fromStep == rows && toStep == rows) box = {box.width * box.height};
        submitCopy(blas, {rowsAt(to, toStep * bytes), rowsAt(from, fromStep * bytes), box}, kind,
                   stream);
    };
    return serveBlas(copy, caller, PRIMER_STATUS(CUBLAS_STATUS_MAPPING_ERROR));
}

}  // namespace

#define PRIMER_COPIES(Way, kind)                                                                  \
    cublasStatus_t cublas##Way##Vector(PRIMER_VECTOR_COPY) {                                      \
        return copyMatrix(1, columns, elementBytes, from, fromStep, to, toStep, kind);            \
    }                                                                                             \
    cublasStatus_t cublas##Way##VectorAsync(PRIMER_VECTOR_COPY, cudaStream_t stream) {            \
        return copyMatrix(1, columns, elementBytes, from, fromStep, to, toStep, kind, stream);    \
    }                                                                                             \
    cublasStatus_t cublas##Way##Matrix(PRIMER_MATRIX_COPY) {                                      \
        return copyMatrix(rows, columns, elementBytes, from, fromStep, to, toStep, kind);         \
    }                                                                                             \
    cublasStatus_t cublas##Way##MatrixAsync(PRIMER_MATRIX_COPY, cudaStream_t stream) {            \
        return copyMatrix(rows, columns, elementBytes, from, fromStep, to, toStep, kind, stream); \
    }
PRIMER_COPIES(Set, cudaMemcpyHostToDevice)
PRIMER_COPIES(Get, cudaMemcpyDeviceToHost)
