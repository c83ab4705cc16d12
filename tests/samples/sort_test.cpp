#include <numeric>

#include "app/random.hpp"
#include "primer/backend.hpp"
#include "sort/sort.hpp"
#include "support/gpu_test.hpp"
#include "support/repeating.hpp"

namespace primer::test {
namespace {

using SortGpu = GpuTest;
using SortHugeGpu = HugeGpuTest;

TEST(Sort, TheReferenceIsStable) {
    const sort::Sorted sorted = sort::reference({7, 0xffffffff, 7, 0});
    EXPECT_EQ(sorted.keys, (std::vector<uint32_t>{0, 7, 7, 0xffffffff}));
    EXPECT_EQ(sorted.positions, (std::vector<uint32_t>{3, 0, 2, 1}));
}

TEST(Sort, RefusesMoreKeysThanItCanIndex) {
    EXPECT_THROW(sort::workspaceSize(sort::kMaxSize + 1, false), std::length_error);
}

void expectSorts(const Variant<sort::Launch>& variant, const std::vector<uint32_t>& keys,
                 bool withValues) {
    SCOPED_TRACE(testing::Message() << variant.name << " at " << keys.size());
    const sort::Sorted expected = sort::reference(keys);
    std::vector<uint32_t> positions(keys.size());
    std::iota(positions.begin(), positions.end(), 0U);
    const DeviceBuffer<uint32_t> in(keys);
    const DeviceBuffer<uint32_t> values(positions);
    DeviceBuffer<uint32_t> sortedKeys(keys.size());
    DeviceBuffer<uint32_t> sortedValues(keys.size());
    DeviceBuffer<uint32_t> workspace(sort::workspaceSize(keys.size(), withValues));
    sortedKeys.poison();
    sortedValues.poison();
    workspace.poison();

    variant.launch({in.data(), withValues ? values.data() : nullptr, sortedKeys.data(),
                    withValues ? sortedValues.data() : nullptr, static_cast<unsigned>(keys.size())},
                   workspace.data());
    EXPECT_TRUE(passes(compare(sortedKeys.download(), expected.keys)));
    if (withValues) {
        EXPECT_TRUE(passes(compare(sortedValues.download(), expected.positions)));
    }
    EXPECT_TRUE(passes(compare(in.download(), keys)));
}

// Each digit is 0 or 255, so there are 16 different keys. One of them is the last tile's filling.
std::vector<uint32_t> manyEqualKeys(size_t size) {
    std::vector<uint32_t> keys = app::randomWords(size, size);
    for (uint32_t& key : keys) key = (key >> 7 & 0x01010101) * 255;
    return keys;
}

// Even one key costs the emulator a whole tile, so it gets fewer sizes.
TEST_F(SortGpu, EveryVariantSortsKeysAtAwkwardSizes) {
    std::vector<size_t> sizes{0, 259};
    if (!kEmulated) {
        sizes = kAwkwardSizes;
        sizes.insert(sizes.end(), {sort::kTileSize - 1, sort::kTileSize, sort::kTileSize + 1});
    }
    for (const auto& variant : sort::variants()) {
        for (const size_t size : sizes) expectSorts(variant, app::randomWords(size, size), false);
    }
}

TEST_F(SortGpu, EveryVariantKeepsEqualKeysInOrder) {
    for (const auto& variant : sort::variants()) {
        const bool hasSmallTiles = variant.launch == sort::launchSplit;
        expectSorts(variant, manyEqualKeys(hasSmallTiles ? 700 : sort::kTileSize + 33), true);
    }
}

TEST_F(SortGpu, FittedIsStableAroundTheMostThatOneBlockTakes) {
    for (const size_t size : {1U, 700U, sort::kMostForOneBlock, sort::kMostForOneBlock + 1})
        expectSorts({"fitted", sort::launchFitted}, manyEqualKeys(size), true);
}

// A tile in which every key has the same digit publishes the largest count that there can be.
TEST_F(SortGpu, OnesweepLooksBackOverFullCounts) {
    std::vector<uint32_t> keys = app::randomWords((kEmulated ? 2 : 500) * sort::kTileSize + 1, 1);
    for (uint32_t& key : keys) key &= 0x00ff00ff;
    expectSorts({"onesweep", sort::launchOnesweep}, keys, false);
}

TEST_F(SortHugeGpu, EveryVariantSortsMoreTilesThanOneScanStepTakes) {
    constexpr size_t kSize = 1030 * size_t{sort::kTileSize} + 7;
    SKIP_UNLESS_FREE(30.0 * kSize);
    for (const auto& variant : sort::variants())
        expectSorts(variant, app::randomWords(kSize, 1), true);
}

TEST_F(SortHugeGpu, EveryVariantIsRightPast2To31Keys) {
    constexpr size_t kCopies = 2200;
    constexpr size_t kSize = kCopies * kTileSize;
    SKIP_UNLESS_FREE(12.5 * kSize);
    const std::vector<uint32_t> tile = app::randomWords(kTileSize, 1);
    const std::vector<uint32_t> sortedTile = sort::reference(tile).keys;
    const DeviceBuffer<uint32_t> in = repeated(tile, kSize);
    DeviceBuffer<uint32_t> out(kSize);
    DeviceBuffer<uint32_t> workspace(sort::workspaceSize(kSize, false));
    for (const auto& variant : sort::variants()) {
        out.poison();
        variant.launch({in.data(), nullptr, out.data(), nullptr, kSize}, workspace.data());
        // The output is too long for the host, so 200 parts of it are checked, up to its very end.
        std::vector<uint32_t> expected(50'000);
        for (size_t end = kSize; end > 0; end -= kSize / 200) {
            const size_t first = end - expected.size();
            for (size_t i = first; i < end; ++i) expected[i - first] = sortedTile[i / kCopies];
            ASSERT_TRUE(passes(compare(partOf(out, first, expected.size()), expected)))
                << variant.name << " from " << first;
        }
    }
}

}  // namespace
}  // namespace primer::test
