#include <array>

#include "primer/grid.hpp"
#include "support/gpu_test.hpp"
#include "support/repeating.hpp"
#include "tensorMatmul/problem.hpp"

namespace primer::test {
namespace {

using TensorMatmulGpu = GpuTest;
using TensorMatmulHugeGpu = HugeGpuTest;

std::vector<tensor_matmul::Variant> runnableProducts() {
    std::vector<tensor_matmul::Variant> runnable;
    for (const auto& variant : tensor_matmul::variants()) {
        if (tensor_matmul::whySkipped(variant).empty()) runnable.push_back(variant);
    }
    EXPECT_FALSE(runnable.empty());
    return runnable;
}

void expectHalvesMultiplied(
    const std::vector<std::array<int, 3>>& shapes,
    const std::vector<tensor_matmul::Variant>& variants = runnableProducts()) {
    for (const auto& [rows, columns, depth] : shapes) {
        tensor_matmul::Problem problem(rows, columns, depth);
        for (const auto& variant : variants) {
            problem.poison();
            variant.launch(problem.floats());
            EXPECT_TRUE(passes(problem.check(variant.launch)))
                << variant.name << " at " << rows << " x " << columns << " x " << depth;
        }
    }
}

TEST_F(TensorMatmulGpu, EveryVariantIsRightAtAwkwardShapes) {
    expectHalvesMultiplied({{1, 1, 1},
                            {1, 263, 7},
                            {263, 1, 9},
                            {1, 1, 1031},
                            {15, 17, 16},
                            {17, 15, 33},
                            {127, 129, 63},
                            {128, 256, 64},
                            {129, 255, 65},
                            {257, 257, 129},
                            {131, 127, 521}});
}

// Each persistent block gets two tiles.
TEST_F(TensorMatmulGpu, TheLastVariantsAreRightWithManyTiles) {
    std::vector<tensor_matmul::Variant> variants = runnableProducts();
    const bool hasHopper = variants.back().needs == ptx::InstructionSet::Hopper;
    variants.erase(variants.begin(), variants.end() - (hasHopper ? 3 : 2));
    const int rows = 2 * 128 * deviceAttribute(cudaDevAttrMultiProcessorCount) - 51;
    expectHalvesMultiplied({{rows, 251, 67}, {rows, 211, 67}, {rows, 13, 131}}, variants);
    if (!hasHopper) return;
    // With 132 multiprocessors, `fitted` chooses a different shape of tile for each of these.
    expectHalvesMultiplied({{1001, 1003, 583},
                            {1283, 1285, 455},
                            {1501, 1503, 329},
                            {2039, 2041, 9},
                            {2999, 3001, 137},
                            {4101, 4103, 73}},
                           variants);
}

TEST_F(TensorMatmulGpu, TheCheckCatchesZerosADroppedTileAndADroppedStep) {
    using tensor_matmul::Product;
    tensor_matmul::Problem problem(128, 128, 4096);
    const auto isAccepted = [&](auto launch) {
        problem.poison();
        launch(problem.floats());
        return problem.check(launch).passed;
    };
    const auto withZeroCorner = [](size_t side) {
        return [side](const Product& p) {
            tensor_matmul::launchTiled(p);
            PRIMER_CHECK(
                cudaMemset2D(p.c.data, p.c.pitch * sizeof(float), 0, side * sizeof(float), side));
        };
    };
    EXPECT_TRUE(isAccepted(tensor_matmul::launchTiled));
    EXPECT_FALSE(isAccepted(withZeroCorner(128)));
    EXPECT_FALSE(isAccepted(withZeroCorner(8)));
    EXPECT_FALSE(isAccepted([](Product p) {
        p.a.columns = p.b.rows = 4095;
        tensor_matmul::launchTiled(p);
    }));
}

TEST_F(TensorMatmulHugeGpu, EveryVariantIsRightWithMoreThan65535RowsOfBlocks) {
    SKIP_UNLESS_FREE(1e9);
    expectHalvesMultiplied({{8'400'001, 1, 1}});
}

TEST_F(TensorMatmulHugeGpu, EveryVariantIsRightPast2To31Elements) {
    constexpr int kLong = 46400;
    constexpr int kShort = 8;
    SKIP_UNLESS_FREE(6.1 * kLong * kLong);
    const std::vector<float> tile = app::randomSmallIntegers(kTileSize, 1);
    const DeviceBuffer<half> in = repeated(app::toHalves(tile), size_t{kLong} * kLong);
    DeviceBuffer<float> out(in.size());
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
        for (const auto& variant : runnableProducts()) {
            out.poison();
            variant.launch({{in.data(), int(rows), int(depth), depth},
                            {in.data(), int(depth), int(columns), columns},
                            {out.data(), int(rows), int(columns), columns}});
            EXPECT_TRUE(passes(compare(partOf(out, rows * columns - kShort, kShort), expected)))
                << variant.name << " at depth " << depth;
        }
    }
}

}  // namespace
}  // namespace primer::test
