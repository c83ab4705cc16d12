#pragma once

#include <cstddef>
#include <vector>

#include "primer/variant.hpp"

namespace matrix_mul {

// C = A B, where A is rows x depth, B is depth x columns, and each is stored row after row.
// The matrices are on the device, as cudaMalloc returned them, and depth is at most kMaxDepth.
struct Product {
    const float* a;
    const float* b;
    float* c;
    size_t rows;
    size_t columns;
    size_t depth;
};

constexpr size_t kMaxDepth = 1 << 30;

using Launch = void(const Product& product);

std::vector<primer::Variant<Launch>> variants();

// The top rung, which has a file of its own.
void launchPipelined(const Product& product);

}  // namespace matrix_mul
