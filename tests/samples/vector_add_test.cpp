#include "vectorAdd/vector_add.hpp"

#include "app/random.hpp"
#include "support/gpu_test.hpp"
#include "support/repeating.hpp"

namespace primer::test {
namespace {

using VectorAddGpu = GpuTest;
using VectorAddHugeGpu = HugeGpuTest;

struct Addition {
    explicit Addition(size_t size)
        : a(app::randomFloats(size, 1)), b(app::randomFloats(size, 2)), expected(size) {
        vector_add::reference(a, b, expected);
    }

    std::vector<float> a;
    std::vector<float> b;
    std::vector<float> expected;
};

TEST(VectorAdd, TheReferenceAdds) {
    std::vector<float> sum(2);
    vector_add::reference({1, 2}, {10, -5}, sum);
    EXPECT_EQ(sum, (std::vector<float>{11, -3}));
}

TEST_F(VectorAddGpu, EveryVariantMatchesTheReferenceAtAwkwardSizes) {
    for (const size_t size : kAwkwardSizes) {
        const Addition addition(size);
        const DeviceBuffer<float> a(addition.a);
        const DeviceBuffer<float> b(addition.b);
        DeviceBuffer<float> sum(size);
        for (const auto& variant : vector_add::variants()) {
            for (const unsigned threads : {1U, 33U, 256U, 1024U}) {
                sum.poison();
                variant.launch(a.data(), b.data(), sum.data(), size, threads);
                EXPECT_TRUE(passes(compare(sum.download(), addition.expected)))
                    << variant.name << " at " << size << " with " << threads << " threads";
            }
        }
    }
}

TEST_F(VectorAddGpu, RoundTripBringsTheSumBack) {
    const Addition addition(1001);
    std::vector<float> sum(1001, NAN);
    vector_add::addOnGpu(vector_add::variants().back().launch, 128, addition.a, addition.b, sum);
    EXPECT_TRUE(passes(compare(sum, addition.expected)));
}

TEST_F(VectorAddHugeGpu, EveryVariantIsRightPast2To31Elements) {
    constexpr size_t kSize = (size_t{1} << 31) + 1027;
    SKIP_UNLESS_FREE(12.0 * kSize);
    const Addition tile(kTileSize);
    const DeviceBuffer<float> a = repeated(tile.a, kSize);
    const DeviceBuffer<float> b = repeated(tile.b, kSize);
    DeviceBuffer<float> sum(kSize);
    for (const auto& variant : vector_add::variants()) {
        sum.poison();
        variant.launch(a.data(), b.data(), sum.data(), kSize, 256);
        EXPECT_TRUE(passes(compareRepeated(sum, tile.expected))) << variant.name;
    }
}

}  // namespace
}  // namespace primer::test
