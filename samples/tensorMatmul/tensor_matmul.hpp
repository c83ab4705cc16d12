#pragma once

#include <cuda_fp16.h>

#include <string>
#include <vector>

#include "primer/ptx/instruction_set.hpp"
#include "primer/ptx/matrix.hpp"

namespace tensor_matmul {

using primer::ptx::Matrix;

// C = A B. The number of columns in A, which is also the number of rows in B, is the depth.
// Every side is between 1 and kMaxSide. TMA stores 16 bytes at a time, so C's padding may change.
struct Product {
    Matrix<const half> a;
    Matrix<const half> b;
    Matrix<float> c;
};

constexpr int kMaxSide = 1 << 30;

using Launch = void(const Product& p);
using Variant = primer::ptx::Variant<Launch>;

// Each of these has a file of its own.
void launchWmma(const Product& p);
void launchTiled(const Product& p);
void launchSwizzled(const Product& p);
void launchStaged(const Product& p);
void launchPipelined(const Product& p);
void launchWgmma(const Product& p);
void launchSpecialised(const Product& p);
void launchPersistent(const Product& p);
void launchClustered(const Product& p);
void launchFitted(const Product& p);

std::vector<Variant> variants();

// Empty if the variant can run on the current device.
std::string whySkipped(const Variant& variant);

}  // namespace tensor_matmul
