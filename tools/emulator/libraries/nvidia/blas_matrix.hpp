// A program's matrix, of any element type. A double holds every value of each type exactly.
#pragma once

#include <library_types.h>

#include "emulator/blas_types.h"
#include "model/operation.hpp"

namespace primer::emulator::blas {

size_t bytesOf(cudaDataType type);
double load(cudaDataType type, const void* element);
void store(cudaDataType type, void* element, double value);

// How a call says where a matrix is. The distances count elements.
struct Storage {
    const void* data;
    cudaDataType type;
    long long leading;     // from one column to the next
    long long stride = 0;  // from one matrix of a batch to the next
};

struct Matrix : Storage {
    long long storedRows;
    long long storedColumns;
    bool isTransposed;
    long long count;

    long long rows() const { return isTransposed ? storedColumns : storedRows; }
    long long columns() const { return isTransposed ? storedRows : storedColumns; }

    double at(long long row, long long column = 0) const {
        return load(type, element(row, column));
    }
    void set(long long row, long long column, double value) const {
        store(type, element(row, column), value);
    }

    Matrix transposed() const;
    Matrix inBatch(long long number) const;
    Routine::Area area() const;

private:
    char* element(long long row, long long column) const;
};

// `rows` and `columns` are those after the operation.
Matrix matrixAt(const Storage& storage, cublasOperation_t operation, long long rows,
                long long columns, int count = 1);

// One column. With a negative step, its first element is the last in memory.
Matrix vectorAt(const void* data, cudaDataType type, int length, int step);

}  // namespace primer::emulator::blas
