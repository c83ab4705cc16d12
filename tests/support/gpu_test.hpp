// Fixtures for tests that run kernels. Name their suites ...Gpu, which gives them the label gpu.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "primer/compare.hpp"

namespace primer::test {

// Skipped where no kernel can run; with PRIMER_REQUIRE_GPU=1, failed.
class GpuTest : public testing::Test {
protected:
    void SetUp() override;
};

// For sizes past 2^31. Name these suites ...HugeGpu, and start each test with SKIP_UNLESS_FREE.
using HugeGpuTest = GpuTest;

bool hasFreeDeviceMemory(double bytes);

#define SKIP_UNLESS_FREE(bytes)                      \
    if (!::primer::test::hasFreeDeviceMemory(bytes)) \
    GTEST_SKIP() << "needs a GPU with more "         \
                    "memory"

testing::AssertionResult passes(const Verdict& verdict);

// Empty, tiny, around a warp, around each block size, around four times that, and primes.
inline const std::vector<size_t> kAwkwardSizes{
    0, 1, 2, 3, 4, 5, 31, 32, 33, 255, 256, 257, 1023, 1024, 1025, 4095, 4096, 4097, 7919, 100003};

// Rows and columns: empty, lines, around each tile size, and primes.
inline const std::vector<std::pair<size_t, size_t>> kAwkwardShapes{
    {0, 5},   {5, 0},   {1, 1},   {1, 1031}, {263, 1},   {2, 3},    {16, 32},
    {31, 33}, {33, 31}, {64, 64}, {65, 63},  {17, 1025}, {131, 127}};

}  // namespace primer::test
