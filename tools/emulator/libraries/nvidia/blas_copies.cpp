// cublasSetMatrix and its relatives, which are two-dimensional copies.
#include "api/transfers.hpp"
#include "libraries/nvidia/blas_call.hpp"

namespace primer::emulator::blas {
namespace {

struct Columns {
    int rows;
    int count;
    int elementBytes;
    const void* from;
    int fromLeading;
    void* to;
    int toLeading;
};

cublasStatus_t copyColumns(const Columns& columns, cudaMemcpyKind kind, Timing timing,
                           cudaStream_t stream = nullptr, Caller caller = PRIMER_LIBRARY_CALLER) {
    const auto copy = [&](Call& call) {
        requireValid(columns.rows >= 0 && columns.count >= 0 && columns.elementBytes > 0 &&
                         columns.fromLeading > 0 && columns.toLeading > 0,
                     "A size is negative, or an element's size or a step is not positive.",
                     "check the order of the arguments.");
        const auto bytes = static_cast<size_t>(columns.elementBytes);
        Box box{columns.rows * bytes, static_cast<size_t>(columns.count)};
        require(columns.count <= 1 ||
                    (columns.fromLeading >= columns.rows && columns.toLeading >= columns.rows),
                "A leading dimension is less than the number of rows.",
                "give the distance from one column to the next, in elements.");
        if (columns.fromLeading == columns.rows && columns.toLeading == columns.rows)
            box = {box.width * box.height};
        submitCopy(call,
                   {rowsAt(columns.to, columns.toLeading * bytes),
                    rowsAt(columns.from, columns.fromLeading * bytes), box},
                   kind, timing, stream);
    };
    return static_cast<cublasStatus_t>(
        serveLibrary(copy, PRIMER_STATUS(CUBLAS_STATUS_MAPPING_ERROR), caller));
}

}  // namespace
}  // namespace primer::emulator::blas

using namespace primer::emulator;

cublasStatus_t cublasSetVector(int n, int elementBytes, const void* from, int fromStep, void* to,
                               int toStep) {
    return blas::copyColumns({1, n, elementBytes, from, fromStep, to, toStep},
                             cudaMemcpyHostToDevice, Timing::Blocking);
}

cublasStatus_t cublasGetVector(int n, int elementBytes, const void* from, int fromStep, void* to,
                               int toStep) {
    return blas::copyColumns({1, n, elementBytes, from, fromStep, to, toStep},
                             cudaMemcpyDeviceToHost, Timing::Blocking);
}

cublasStatus_t cublasSetVectorAsync(int n, int elementBytes, const void* from, int fromStep,
                                    void* to, int toStep, cudaStream_t stream) {
    return blas::copyColumns({1, n, elementBytes, from, fromStep, to, toStep},
                             cudaMemcpyHostToDevice, Timing::Async, stream);
}

cublasStatus_t cublasGetVectorAsync(int n, int elementBytes, const void* from, int fromStep,
                                    void* to, int toStep, cudaStream_t stream) {
    return blas::copyColumns({1, n, elementBytes, from, fromStep, to, toStep},
                             cudaMemcpyDeviceToHost, Timing::Async, stream);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int elementBytes, const void* from,
                               int fromLeading, void* to, int toLeading) {
    return blas::copyColumns({rows, columns, elementBytes, from, fromLeading, to, toLeading},
                             cudaMemcpyHostToDevice, Timing::Blocking);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int elementBytes, const void* from,
                               int fromLeading, void* to, int toLeading) {
    return blas::copyColumns({rows, columns, elementBytes, from, fromLeading, to, toLeading},
                             cudaMemcpyDeviceToHost, Timing::Blocking);
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int elementBytes, const void* from,
                                    int fromLeading, void* to, int toLeading, cudaStream_t stream) {
    return blas::copyColumns({rows, columns, elementBytes, from, fromLeading, to, toLeading},
                             cudaMemcpyHostToDevice, Timing::Async, stream);
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int elementBytes, const void* from,
                                    int fromLeading, void* to, int toLeading, cudaStream_t stream) {
    return blas::copyColumns({rows, columns, elementBytes, from, fromLeading, to, toLeading},
                             cudaMemcpyDeviceToHost, Timing::Async, stream);
}
