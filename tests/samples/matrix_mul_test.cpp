#include <array>

#include "matrixMul/problem.hpp"
#include "primer/grid.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"
#include "support/repeating.hpp"

namespace primer::test {
namespace {

using MatrixMulGpu = GpuTest;
using MatrixMulHugeGpu = HugeGpuTest;

TEST(MatrixMul, BothChecksCatchOneWrongElement) {
    const std::vector<float> a{1, 2, 3, 4};
    const std::vector<float> b{0, 1, -1, 2};
    for (const auto check : {app::checkAgainstDouble, app::checkIntegersExactly}) {
        std::vector<float> c{-2, 5, -4, 11};
        const app::HostProduct product{a.data(), b.data(), c.data(), 2, 2, 2};
        EXPECT_TRUE(passes(check(product)));
        for (const float wrong : {-3.0F, -4.001F, NAN}) {
            c[2] = wrong;
            EXPECT_TRUE(has(check(product).message, "index 2"));
        }
    }
}

void expectEveryVariantMultiplies(const std::vector<std::array<size_t, 3>>& shapes) {
    for (const auto& [rows, columns, depth] : shapes) {
        matrix_mul::Problem problem(rows, columns, depth);
        for (const auto& variant : matrix_mul::variants()) {
            problem.poison();
            variant.launch(problem.floats());
            EXPECT_TRUE(passes(problem.check(variant.launch)))
                << variant.name << " at " << rows << " x " << columns << " x " << depth;
        }
    }
}

TEST_F(MatrixMulGpu, EveryVariantIsRightAtAwkwardShapes) {
    expectEveryVariantMultiplies({{0, 4, 4},
                                  {5, 3, 0},
                                  {1, 1, 1},
                                  {1, 131, 7},
                                  {131, 1, 9},
                                  {1, 1, 257},
                                  {31, 33, 17},
                                  {64, 128, 16},
                                  {63, 124, 36},
                                  {129, 132, 20},
                                  {127, 257, 19}});
}

// Enough tiles that the last variant takes its large ones on any GPU.
TEST_F(MatrixMulGpu, EveryVariantIsRightWithManyTiles) {
    const size_t rows = 128 * deviceAttribute(cudaDevAttrMultiProcessorCount) + 77;
    expectEveryVariantMultiplies({{rows, 128, 28}, {rows, 127, 27}});
}

TEST_F(MatrixMulHugeGpu, EveryVariantIsRightWithMoreThan65535RowsOfBlocks) {
    SKIP_UNLESS_FREE(1e9);
    expectEveryVariantMultiplies({{8'400'001, 2, 3}});
}

TEST_F(MatrixMulHugeGpu, EveryVariantIsRightPast2To31Elements) {
    constexpr size_t kLong = 46400;
    constexpr size_t kShort = 4;
    SKIP_UNLESS_FREE(8.1 * kLong * kLong);
    const std::vector<float> tile = app::randomSmallIntegers(kTileSize, 1);
    const DeviceBuffer<float> in = repeated(tile, kLong * kLong);
    DeviceBuffer<float> out(kLong * kLong);
    // C, then A, then B is the huge one. A and B both start at `in`.
    for (const auto& [rows, columns, depth] : std::vector<std::array<size_t, 3>>{
             {kLong, kLong, kShort}, {kLong, kShort, kLong}, {kShort, kLong, kLong}}) {
        std::vector<float> expected(kShort);  // the end of the last row
        for (size_t i = 0; i < kShort; ++i) {
            for (size_t k = 0; k < depth; ++k) {
                expected[i] += tile[((rows - 1) * depth + k) % kTileSize] *
                               tile[(k * columns + columns - kShort + i) % kTileSize];
            }
        }
        for (const auto& variant : matrix_mul::variants()) {
            out.poison();
            variant.launch({in.data(), in.data(), out.data(), rows, columns, depth});
            EXPECT_TRUE(passes(compare(partOf(out, rows * columns - kShort, kShort), expected)))
                << variant.name << " at depth " << depth;
        }
    }
}

}  // namespace
}  // namespace primer::test
