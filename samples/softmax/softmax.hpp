#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "primer/variant.hpp"

namespace softmax {

// In each row, out[i] = exp(in[i]) / (the sum of exp over the row). An input of -infinity is a
// mask, and gives 0. A row that is wholly masked gives all zeros. Both matrices are on the device,
// start at multiples of 16 bytes, and are stored row after row.
struct Matrices {
    const float* in;
    float* out;
    size_t rows;
    size_t columns;
};

using Launch = void(const Matrices& m, cudaStream_t stream);

// Each of these has a file of its own.
void launchThreadPerRow(const Matrices& m, cudaStream_t stream);
void launchBlockPerRow(const Matrices& m, cudaStream_t stream);
void launchOnline(const Matrices& m, cudaStream_t stream);
void launchRegisters(const Matrices& m, cudaStream_t stream);
void launchOnChip(const Matrices& m, cudaStream_t stream);

// The longest row that launchRegisters reads only once.
constexpr size_t kMostColumnsInRegisters = 32768;

inline std::vector<primer::Variant<Launch>> variants() {
    return {{"thread-per-row", launchThreadPerRow},
            {"block-per-row", launchBlockPerRow},
            {"online", launchOnline},
            {"registers", launchRegisters},
            {"on-chip", launchOnChip}};
}

}  // namespace softmax
