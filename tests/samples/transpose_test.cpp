#include "transpose/transpose.hpp"

#include "app/random.hpp"
#include "support/gpu_test.hpp"
#include "support/repeating.hpp"

namespace primer::test {
namespace {

using TransposeGpu = GpuTest;
using TransposeHugeGpu = HugeGpuTest;

TEST(Transpose, TheReferenceTurnsRowsIntoColumns) {
    EXPECT_EQ(transpose::reference({1, 2, 3, 4, 5, 6}, 2, 3),
              (std::vector<float>{1, 4, 2, 5, 3, 6}));
}

void expectEveryVariantTransposes(size_t rows, size_t columns) {
    const std::vector<float> matrix = app::randomFloats(rows * columns, rows);
    const DeviceBuffer<float> in(matrix);
    DeviceBuffer<float> out(in.size());
    for (const auto& variant : transpose::variants()) {
        out.poison();
        variant.launch(in.data(), out.data(), rows, columns);
        EXPECT_TRUE(passes(compare(out.download(), transpose::reference(matrix, rows, columns))))
            << variant.name << " at " << rows << " x " << columns;
    }
}

TEST_F(TransposeGpu, EveryVariantIsRightAtAwkwardShapes) {
    for (const auto& [rows, columns] : kAwkwardShapes) expectEveryVariantTransposes(rows, columns);
}

TEST_F(TransposeHugeGpu, EveryVariantIsRightWithMoreThan65535RowsOfBlocks) {
    SKIP_UNLESS_FREE(1e9);
    expectEveryVariantTransposes(5'000'011, 3);
    expectEveryVariantTransposes(3, 5'000'011);
}

TEST_F(TransposeHugeGpu, EveryVariantIsRightPast2To31Elements) {
    constexpr size_t kRows = 46349;
    constexpr size_t kColumns = 46351;
    SKIP_UNLESS_FREE(8.0 * kRows * kColumns);
    const std::vector<float> tile = app::randomFloats(kTileSize, 1);
    const DeviceBuffer<float> in = repeated(tile, kRows * kColumns);
    DeviceBuffer<float> out(in.size());
    for (const auto& variant : transpose::variants()) {
        out.poison();
        variant.launch(in.data(), out.data(), kRows, kColumns);
        // Each of these rows of the output draws on every row of the input, the last ones too.
        for (size_t column = kColumns - 1; column < kColumns; column -= 103) {
            std::vector<float> expected(kRows);
            for (size_t row = 0; row < kRows; ++row)
                expected[row] = tile[(row * kColumns + column) % kTileSize];
            ASSERT_TRUE(passes(compare(partOf(out, column * kRows, kRows), expected)))
                << variant.name << ", column " << column;
        }
    }
}

}  // namespace
}  // namespace primer::test
