#pragma once

#include <cstddef>
#include <string>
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

using Launch = void(const Product& p);

std::vector<primer::Variant<Launch>> variants();

// Empty if the variant can run on the current device.
std::string whySkipped(const primer::Variant<Launch>& variant);

// Each of these has a file of its own.
void launchVectorised(const Product& p);
void launchBuffered(const Product& p);
void launchPipelined(const Product& p);
void launchAsync(const Product& p);

}  // namespace matrix_mul
