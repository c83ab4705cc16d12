// For cases that compare more values than anyone would read. Each table of results prints as one
// hash. When one differs, set PRINT_EVERY_VALUE=1 on both machines to see where.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

template <typename T>
void printDigest(const char* name, const T* values, int count) {
    uint64_t hash = 0;
    for (int i = 0; i < count; ++i) {
        unsigned long long bits = 0;
        memcpy(&bits, &values[i], sizeof(T));
        hash = (hash ^ bits ^ hash >> 29) * 0x9e3779b97f4a7c15ULL + 1;
        if (getenv("PRINT_EVERY_VALUE") != nullptr) printf("%llx ", bits);
    }
    printf("%08x %s\n", unsigned(hash >> 32), name);
}

template <typename T>
T* managed(int count) {
    T* values = nullptr;
    cudaMallocManaged(&values, count * sizeof(T));
    memset(static_cast<void*>(values), 0, count * sizeof(T));
    return values;
}

inline __host__ __device__ uint32_t scrambled(uint32_t x) {
    x = (x + 1) * 0x9e3779b1U;
    x = (x ^ x >> 15) * 0x85ebca6bU;
    return x ^ x >> 13;
}

template <typename T>
__device__ uint64_t bitsOf(T value) {
    uint64_t bits = 0;
    memcpy(&bits, static_cast<const void*>(&value), sizeof(T));
    return bits;
}

// A kernel fills one of these, with a row for each expression and a column for each thread.
struct Table {
    static constexpr int kRows = 128;
    static constexpr int kNameLength = 96;

    explicit Table(int threads)
        : columns(threads),
          cells(managed<uint64_t>(kRows * threads)),
          names(managed<char>(kRows * kNameLength)) {}

    __device__ void add(const char* name, uint64_t bits) {
        const int column = blockIdx.x * blockDim.x + threadIdx.x;
        for (int i = 0; column == 0 && i < kNameLength - 1 && name[i] != 0; ++i)
            names[row * kNameLength + i] = name[i];
        cells[row++ * columns + column] = bits;
    }

    void print() const {
        if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
        for (int i = 0; names[i * kNameLength] != 0; ++i)
            printDigest(&names[i * kNameLength], &cells[i * columns], columns);
        cudaFree(cells);
        cudaFree(names);
    }

    int columns;
    uint64_t* cells;
    char* names;
    int row = 0;
};

#define ROW(...) table.add(#__VA_ARGS__, bitsOf(__VA_ARGS__))
