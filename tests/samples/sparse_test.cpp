#include <cfloat>

#include "sparse/generate.hpp"
#include "support/gpu_test.hpp"

namespace primer::test {
namespace {

using SparseGpu = GpuTest;

sparse::HostMatrix smallSparseMatrix() {
    return {{0, 2, 2, 5, 6}, {0, 3, 0, 1, 3, 2}, {5, 1, 2, 3, 4, 6}};
}

TEST(Sparse, TheReferenceAndEllMatchAWorkedExample) {
    const sparse::HostMatrix a = smallSparseMatrix();
    EXPECT_EQ(sparse::reference(a, {1, 2, 3, 4}), (std::vector<double>{9, 0, 24, 18}));
    EXPECT_EQ(sparse::toEll(a, a.columns, -1),
              (std::vector<int>{0, -1, 0, 2, 3, -1, 1, -1, -1, -1, 3, -1}));
}

TEST(Sparse, EveryKindIsValidCsrWithinItsStatedSize) {
    for (const std::string& kind : sparse::kKinds) {
        for (const int rows : {1, 2, 17, 1000}) {
            const sparse::HostMatrix a = sparse::generate(kind, rows);
            ASSERT_EQ(a.rows(), rows);
            EXPECT_LE(a.nonzeros(), sparse::kMostPerRow * rows);
            for (int row = 0; row < rows; ++row) {
                int previous = -1;
                for (int i = a.rowStart[row]; i < a.rowStart[row + 1]; ++i) {
                    ASSERT_TRUE(a.columns[i] > previous && a.columns[i] < rows) << kind;
                    previous = a.columns[i];
                }
            }
        }
        EXPECT_EQ(sparse::generate(kind, 1000).suitsEll(), kind != "power-law");
    }
}

std::vector<float> sparseProduct(sparse::Launch* launch, const sparse::HostMatrix& a,
                                 const std::vector<float>& x) {
    const sparse::DeviceMatrix matrix(a, /*withEll=*/launch == sparse::launchEll);
    const DeviceBuffer<float> in(x);
    DeviceBuffer<float> y(a.rows());
    y.poison();
    launch(matrix.get(), in.data(), y.data());
    return y.download();
}

void expectEveryVariantMultiplies(const sparse::HostMatrix& a, int width) {
    const std::vector<float> x = sparse::randomFactors(width, 4);
    for (const auto& variant : sparse::variants()) {
        if (variant.launch == sparse::launchEll && a.ellSlots() > 1e5) continue;
        EXPECT_TRUE(passes(compare(sparseProduct(variant.launch, a, x), sparse::reference(a, x))))
            << variant.name << " with " << a.rows() << " rows and " << a.nonzeros() << " nonzeros";
    }
}

TEST_F(SparseGpu, EveryVariantIsExactOnEveryKind) {
    for (const std::string& kind : sparse::kKinds) {
        for (const int rows : {1, 33, 257})
            expectEveryVariantMultiplies(sparse::generate(kind, rows), rows);
    }
}

TEST_F(SparseGpu, EveryVariantIsExactWhereRowsMeetTheEdgesOfTiles) {
    constexpr int kTile = sparse::kTileSize;
    constexpr int kWidth = 35 * kTile;
    std::vector<int> mostlyEmpty(700, 0);
    mostlyEmpty[350] = 1;
    for (const std::vector<int>& lengths : {std::vector<int>{},
                                            {0, 0, 0},
                                            {0, kTile, 0, 0, kTile, 0},
                                            {kTile - 1, 1, 1, kTile - 1, 2 * kTile, 1},
                                            {3, kWidth, 3 * kTile, 2 * kTile, 0, 255, 257, 8, 7, 9},
                                            std::vector<int>(kTile + 1, 1),
                                            mostlyEmpty})
        expectEveryVariantMultiplies(sparse::randomMatrix(lengths, kWidth), kWidth);
}

// A row's sum must not be found as a difference of running sums, and padding must not read x.
TEST_F(SparseGpu, ANanSpoilsOnlyTheRowsThatUseIt) {
    for (const auto& variant : sparse::variants()) {
        const std::vector<float> y =
            sparseProduct(variant.launch, smallSparseMatrix(), {NAN, 2, 3, 4});
        EXPECT_TRUE(std::isnan(y[0]) && y[1] == 0 && std::isnan(y[2]) && y[3] == 18)
            << variant.name;
    }
}

TEST_F(SparseGpu, BalancedIsCloseOnFloatsAndGivesTheSameBitsEveryTime) {
    sparse::HostMatrix a = sparse::randomMatrix({5, 9000, 1, 3000, 70}, 9000);
    a.values = app::randomFractions(a.nonzeros(), 1);
    const std::vector<float> x = app::randomFractions(9000, 2);
    const std::vector<double> expected = sparse::reference(a, x);
    const std::vector<float> y = sparseProduct(sparse::launchBalanced, a, x);
    // All the products are positive, and none passes through more than 40 roundings.
    for (size_t row = 0; row < y.size(); ++row)
        EXPECT_NEAR(y[row], expected[row], 40 * (FLT_EPSILON / 2) * expected[row]);
    EXPECT_TRUE(passes(compare(sparseProduct(sparse::launchBalanced, a, x), y)));
}

TEST_F(SparseGpu, EllRefusesAMatrixThatHasNoEllForm) {
    const sparse::DeviceMatrix matrix(smallSparseMatrix(), /*withEll=*/false);
    EXPECT_THROW(sparse::launchEll(matrix.get(), nullptr, nullptr), std::invalid_argument);
}

}  // namespace
}  // namespace primer::test
