// A program's matrix, of any element type. A double holds every value of each type exactly.
#pragma once

#include <cublas_v2.h>

#include <algorithm>

#include "model/operation.hpp"

namespace primer::emulator::blas {

inline size_t bytesOf(cudaDataType type) {
    if (type == CUDA_R_64F) return 8;
    return type == CUDA_R_16F || type == CUDA_R_16BF ? 2 : 4;
}

// How a call says where a matrix is. The distances count elements.
struct Storage {
    const void* data;
    cudaDataType type;
    long long leading;     // from one column to the next
    long long stride = 0;  // from one matrix of a batch to the next

    Format format() const { return type == CUDA_R_16F ? Format::Half : Format::Bfloat; }
    void* element(long long index) const {
        return contentsAt(data) + index * static_cast<long long>(bytesOf(type));
    }

    double load(long long index) const {
        if (type == CUDA_R_32F) return *static_cast<float*>(element(index));
        if (type == CUDA_R_64F) return *static_cast<double*>(element(index));
        return widen(format(), *static_cast<uint16_t*>(element(index)));
    }

    void store(long long index, double value) const {
        if (type == CUDA_R_32F) *static_cast<float*>(element(index)) = static_cast<float>(value);
        if (type == CUDA_R_64F) *static_cast<double*>(element(index)) = value;
        if (type == CUDA_R_32I) *static_cast<int*>(element(index)) = static_cast<int>(value);
        if (bytesOf(type) == 2) *static_cast<uint16_t*>(element(index)) = narrow(format(), value);
    }
};

// Its rows and columns are those after any transposing.
struct Matrix : Storage {
    cublasOperation_t operation;
    long long rows;
    long long columns;
    long long count = 1;  // of matrices in the batch

    bool isTransposed() const { return operation != CUBLAS_OP_N; }
    long long storedRows() const { return isTransposed() ? columns : rows; }
    long long indexOf(long long row, long long column) const {
        return isTransposed() ? row * leading + column : column * leading + row;
    }

    double at(long long row, long long column = 0) const { return load(indexOf(row, column)); }
    void set(long long row, long long column, double x) const { store(indexOf(row, column), x); }

    Matrix transposed() const {
        return {*this, isTransposed() ? CUBLAS_OP_N : CUBLAS_OP_T, columns, rows, count};
    }
    Matrix inBatch(long long number) const {
        return {{element(number * stride), type, leading}, operation, rows, columns};
    }

    operator Routine::Area() const {
        const size_t bytes = bytesOf(type);
        const long long storedColumns = isTransposed() ? rows : columns;
        const long long lowest =
            std::min(0LL, (storedColumns - 1) * leading) + std::min(0LL, (count - 1) * stride);
        Box box{storedRows() * bytes, static_cast<size_t>(storedColumns),
                static_cast<size_t>(count)};
        if (llabs(leading) == storedRows()) box = {box.width * box.height, 1, box.depth};
        return {rowsAt(element(lowest), llabs(leading) * bytes, llabs(stride) * bytes), box};
    }
};

// One column. It is stored as one row, whose leading dimension is the step. With a negative step,
// its first element is the last in memory.
inline Matrix vectorAt(Storage storage, int length) {
    if (storage.leading < 0 && length > 0)
        storage.data = storage.element((1LL - length) * storage.leading);
    return {storage, CUBLAS_OP_T, std::max(length, 0), 1};
}

}  // namespace primer::emulator::blas
