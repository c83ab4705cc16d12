#include "histogram/histogram.hpp"

#include "app/random.hpp"
#include "support/gpu_test.hpp"
#include "support/repeating.hpp"

namespace primer::test {
namespace {

using HistogramGpu = GpuTest;
using HistogramHugeGpu = HugeGpuTest;

void expectEveryVariantCounts(const DeviceBuffer<uint8_t>& in,
                              const std::vector<histogram::Count>& expected) {
    DeviceBuffer<histogram::Count> counts(histogram::kBins);
    for (const auto& variant : histogram::variants()) {
        counts.poison();
        variant.launch(in.data(), in.size(), counts.data());
        EXPECT_TRUE(passes(compare(counts.download(), expected)))
            << variant.name << " at " << in.size();
    }
}

TEST_F(HistogramGpu, EveryVariantCountsRandomAndRepeatedBytes) {
    for (const size_t size : kAwkwardSizes) {
        for (const auto& bytes : {app::randomBytes(size, size), std::vector<uint8_t>(size, 255)}) {
            expectEveryVariantCounts(DeviceBuffer<uint8_t>(bytes),
                                     histogram::reference(bytes.data(), size));
        }
    }
}

TEST_F(HistogramHugeGpu, EveryVariantCountsOneValueMoreThan2To32Times) {
    constexpr size_t kTiles = 4400;
    SKIP_UNLESS_FREE(1.0 * kTiles * kTileSize);
    std::vector<uint8_t> tile = app::randomBytes(10007, 1);
    tile.resize(kTileSize, 7);
    std::vector<histogram::Count> expected = histogram::reference(tile.data(), kTileSize);
    for (histogram::Count& count : expected) count *= kTiles;
    ASSERT_GT(expected[7], UINT32_MAX);
    expectEveryVariantCounts(repeated(tile, kTiles * kTileSize), expected);
}

}  // namespace
}  // namespace primer::test
