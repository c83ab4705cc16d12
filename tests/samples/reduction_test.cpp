#include "reduction/reduction.hpp"

#include "app/random.hpp"
#include "primer/backend.hpp"
#include "primer/grid.hpp"
#include "support/gpu_test.hpp"
#include "support/repeating.hpp"

namespace primer::test {
namespace {

using ReductionGpu = GpuTest;
using ReductionHugeGpu = HugeGpuTest;

void expectEveryVariantSums(const DeviceBuffer<float>& in, double expected, double tolerance) {
    reduction::WorkspaceBuffer workspace(in.size());
    DeviceBuffer<float> sum(1);
    for (const auto& variant : reduction::variants()) {
        workspace.poisonSums();
        sum.poison();
        variant.launch(in.data(), in.size(), workspace.get(), sum.data(), nullptr);
        EXPECT_TRUE(passes(compare(sum.download(), std::vector{expected}, tolerance)))
            << variant.name << " at " << in.size();
    }
}

TEST_F(ReductionGpu, EveryVariantIsCloseOnFloatsAndExactOnIntegers) {
    std::vector<size_t> sizes = kAwkwardSizes;
    sizes.insert(sizes.end(), {16383, 16384, 16385, 32767, 32768, 32769});
    for (const size_t size : sizes) {
        std::vector<float> values = app::randomFloats(size, size);
        const reduction::Expected expected = reduction::reference(values);
        expectEveryVariantSums(DeviceBuffer<float>(values), expected.sum, expected.tolerance);

        values = app::randomSmallIntegers(size, size);
        for (float& value : values) value += 3;  // none is zero, so none can go missing unseen
        expectEveryVariantSums(DeviceBuffer<float>(values), reduction::reference(values).sum, 0);
    }
}

TEST_F(ReductionGpu, SinglePassIsExactPastTheL2Cache) {
    const size_t size = deviceAttribute(cudaDevAttrL2CacheSize) / sizeof(float) + 3;
    const std::vector<float> values = app::randomSmallIntegers(size, 1);
    const DeviceBuffer<float> in(values);
    reduction::WorkspaceBuffer workspace(size);
    DeviceBuffer<float> sum(1);
    sum.poison();
    reduction::launchSinglePass(in.data(), size, workspace.get(), sum.data(), nullptr);
    EXPECT_TRUE(passes(compare(sum.download(), std::vector{reduction::reference(values).sum})));
}

// The counter that finds the last block must be ready again for a launch of another size.
TEST_F(ReductionGpu, SinglePassGivesTheSameBitsEveryTime) {
    const DeviceBuffer<float> in(app::randomFloats(200'003, 1));
    reduction::WorkspaceBuffer workspace(in.size());
    DeviceBuffer<float> sum(1);
    const auto sumOfFirst = [&](size_t size) {
        sum.poison();
        reduction::launchSinglePass(in.data(), size, workspace.get(), sum.data(), nullptr);
        return sum.download();
    };
    const std::vector<float> first = sumOfFirst(in.size());
    sumOfFirst(40'000);
    EXPECT_TRUE(passes(compare(sumOfFirst(in.size()), first)));
}

// On a GPU the launches overlap. The emulator's checker reports any memory that they share.
TEST_F(ReductionGpu, SinglePassRunsInTwoStreamsAtOnce) {
    constexpr size_t kRounds = kEmulated ? 2 : 100;
    struct Job {
        explicit Job(size_t size)
            : values(app::randomSmallIntegers(size, size)), in(values), workspace(size) {
            sums.poison();
            PRIMER_CHECK(cudaStreamCreate(&stream));
        }
        ~Job() { cudaStreamDestroy(stream); }

        std::vector<float> values;
        DeviceBuffer<float> in;
        reduction::WorkspaceBuffer workspace;
        DeviceBuffer<float> sums{kRounds};
        cudaStream_t stream = nullptr;
    };
    Job jobs[]{Job(kEmulated ? 40'001 : 1'000'003), Job(kEmulated ? 50'002 : 700'001)};
    for (size_t round = 0; round < kRounds; ++round) {
        for (Job& job : jobs) {
            reduction::launchSinglePass(job.in.data(), job.in.size(), job.workspace.get(),
                                        job.sums.data() + round, job.stream);
        }
    }
    for (const Job& job : jobs) {
        const std::vector<double> expected(kRounds, reduction::reference(job.values).sum);
        EXPECT_TRUE(passes(compare(job.sums.download(), expected)));
    }
}

TEST_F(ReductionHugeGpu, EveryVariantIsExactPast2To32Elements) {
    constexpr size_t kSize = (size_t{1} << 32) + 500'009;
    SKIP_UNLESS_FREE(4.1 * kSize);
    std::vector<float> tile = app::randomSmallIntegers(kTileSize, 1);
    const DeviceBuffer<float> in = repeated(tile, kSize);
    const size_t wholeTiles = kSize / kTileSize;
    const double ofWholeTiles = reduction::reference(tile).sum * wholeTiles;
    ASSERT_LT(std::abs(ofWholeTiles), 1.5e7) << "the sum would no longer be exact in a float";
    tile.resize(kSize % kTileSize);
    expectEveryVariantSums(in, ofWholeTiles + reduction::reference(tile).sum, 0);
}

}  // namespace
}  // namespace primer::test
