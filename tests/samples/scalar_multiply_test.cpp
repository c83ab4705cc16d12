#include "scalarMultiply/scalar_multiply.hpp"

#include "app/random.hpp"
#include "support/gpu_test.hpp"
#include "support/repeating.hpp"

namespace primer::test {
namespace {

using ScalarMultiplyGpu = GpuTest;
using ScalarMultiplyHugeGpu = HugeGpuTest;

TEST_F(ScalarMultiplyGpu, TenStepsGiveTheKnownValue) {
    float value = 1;
    for (int step = 0; step < 10; ++step) value = scalar_multiply::multiplyOnGpu(value, 1.02F);
    EXPECT_EQ(value, 1.218994140625F);
}

TEST_F(ScalarMultiplyGpu, EveryVariantMatchesTheReferenceAtAwkwardSizes) {
    for (const size_t size : kAwkwardSizes) {
        const std::vector<float> values = app::randomFloats(size, size);
        const DeviceBuffer<float> in(values);
        for (const auto& variant : scalar_multiply::variants()) {
            DeviceBuffer<float> out(size);
            out.poison();
            variant.launch(in.data(), -1.7F, out.data(), size);
            EXPECT_TRUE(passes(compare(out.download(), scalar_multiply::reference(values, -1.7F))))
                << variant.name << " at " << size;
        }
    }
}

TEST_F(ScalarMultiplyHugeGpu, EveryVariantIsRightPast2To32Elements) {
    constexpr size_t kSize = (size_t{1} << 32) + 7;
    SKIP_UNLESS_FREE(8.0 * kSize);
    const std::vector<float> tile = app::randomFloats(kTileSize, 1);
    const DeviceBuffer<float> in = repeated(tile, kSize);
    DeviceBuffer<float> out(kSize);
    for (const auto& variant : scalar_multiply::variants()) {
        out.poison();
        variant.launch(in.data(), 3, out.data(), kSize);
        EXPECT_TRUE(passes(compareRepeated(out, scalar_multiply::reference(tile, 3))))
            << variant.name;
    }
}

}  // namespace
}  // namespace primer::test
