#include "libraries/nvidia/blas_matrix.hpp"

#include <algorithm>
#include <cstdlib>

#include "emulator/narrow_floats.h"

namespace primer::emulator::blas {
namespace {

Format formatOf(cudaDataType type) {
    return type == CUDA_R_16F ? Format::Half : Format::Bfloat;
}

char* advanced(const Storage& storage, long long elements) {
    return static_cast<char*>(const_cast<void*>(storage.data)) +
           elements * static_cast<long long>(bytesOf(storage.type));
}

}  // namespace

size_t bytesOf(cudaDataType type) {
    if (type == CUDA_R_64F) return 8;
    return type == CUDA_R_16F || type == CUDA_R_16BF ? 2 : 4;
}

double load(cudaDataType type, const void* element) {
    if (type == CUDA_R_32F) return *static_cast<const float*>(element);
    if (type == CUDA_R_64F) return *static_cast<const double*>(element);
    return widen(formatOf(type), *static_cast<const unsigned short*>(element));
}

void store(cudaDataType type, void* element, double value) {
    if (type == CUDA_R_32F) {
        *static_cast<float*>(element) = static_cast<float>(value);
    } else if (type == CUDA_R_64F) {
        *static_cast<double*>(element) = value;
    } else if (type == CUDA_R_32I) {
        *static_cast<int*>(element) = static_cast<int>(value);
    } else {
        *static_cast<unsigned short*>(element) = narrow(formatOf(type), value);
    }
}

Matrix Matrix::transposed() const {
    Matrix other = *this;
    other.isTransposed = !isTransposed;
    return other;
}

Matrix Matrix::inBatch(long long number) const {
    Matrix one = *this;
    one.data = advanced(*this, number * stride);
    one.count = 1;
    return one;
}

Routine::Area Matrix::area() const {
    const size_t bytes = bytesOf(type);
    const long long lowest =
        std::min(0LL, (storedColumns - 1) * leading) + std::min(0LL, (count - 1) * stride);
    Box box{storedRows * bytes, static_cast<size_t>(storedColumns), static_cast<size_t>(count)};
    if (std::llabs(leading) == storedRows) box = {box.width * box.height, 1, box.depth};
    return {{advanced(*this, lowest), std::llabs(leading) * bytes, std::llabs(stride) * bytes},
            box};
}

char* Matrix::element(long long row, long long column) const {
    return advanced(*this, isTransposed ? row * leading + column : column * leading + row);
}

Matrix matrixAt(const Storage& storage, cublasOperation_t operation, long long rows,
                long long columns, int count) {
    if (operation == CUBLAS_OP_N) return {storage, rows, columns, false, count};
    return {storage, columns, rows, true, count};
}

// It is stored as one row, whose leading dimension is the step.
Matrix vectorAt(const void* data, cudaDataType type, int length, int step) {
    Storage storage{data, type, step};
    length = std::max(length, 0);
    if (step < 0 && length > 0) storage.data = advanced(storage, (1LL - length) * step);
    return matrixAt(storage, CUBLAS_OP_T, length, 1);
}

}  // namespace primer::emulator::blas
