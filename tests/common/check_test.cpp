#include "primer/check.hpp"

#include <set>

#include "primer/buffer.hpp"
#include "primer/grid.hpp"
#include "primer/timer.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"

namespace primer::test {
namespace {

TEST(Check, NamesTheCallThePlaceTheErrorAndTheFix) {
    const auto allocate = [] { return cudaErrorMemoryAllocation; };
    try {
        PRIMER_CHECK(allocate());
        FAIL() << "nothing was thrown";
    } catch (const CudaError& error) {
        EXPECT_TRUE(has(error.what(), "allocate() failed at"));
        EXPECT_TRUE(has(error.what(), "check_test.cpp:" + std::to_string(__LINE__ - 4)));
        EXPECT_TRUE(has(error.what(), "cudaErrorMemoryAllocation"));
        EXPECT_TRUE(has(error.what(), "Fix: Use a smaller size"));
    }
}

TEST(Advice, TellsNoDriverFromAStubFromAnOldDriver) {
    EXPECT_TRUE(has(adviceFor(cudaErrorInsufficientDriver, 0, 13000).cause, "No NVIDIA driver"));
    EXPECT_TRUE(has(adviceFor(static_cast<cudaError_t>(34), 0, 13000).cause, "stub"));
    EXPECT_TRUE(has(adviceFor(cudaErrorInsufficientDriver, 12040, 13000).cause,
                    "supports CUDA 12.4, and this program was built with CUDA 13.0"));
}

TEST(Advice, HasItsOwnCauseForEachSetUpError) {
    std::set<std::string> causes{adviceFor(cudaErrorNotReady, 1, 1).cause};
    for (const int code : {34, 35, 100, 209, 222, 802, 803, 999}) {
        EXPECT_TRUE(causes.insert(adviceFor(static_cast<cudaError_t>(code), 1, 1).cause).second)
            << code;
    }
}

TEST(Advice, NamesJetPacksGroupRenderForEachErrorThatItCanCause) {
    for (const cudaError_t error : {cudaErrorNoDevice, cudaErrorNotSupported, cudaErrorUnknown})
        EXPECT_TRUE(has(adviceFor(error, 12060, 12060).cure, "video and render")) << error;
}

TEST(Grid, RoundsUpAndRefusesTooManyBlocks) {
    EXPECT_EQ(blocksFor(0, 256), 1U);
    EXPECT_EQ(blocksFor(256, 256), 1U);
    EXPECT_EQ(blocksFor(257, 256), 2U);
    EXPECT_EQ(blocksFor(kMaxBlocks, 1), kMaxBlocks);
    EXPECT_THROW(blocksFor(kMaxBlocks + 1, 1), std::length_error);
    EXPECT_THROW(blocksFor(SIZE_MAX, 256), std::length_error);
}

TEST(Grid, StartsAnotherBandAfterTheMostBlocksInY) {
    const size_t fullBand = kMaxBlocksInY * 8;
    EXPECT_EQ(bandsFor(33, fullBand, 32, 8).size(), 1U);
    EXPECT_TRUE(bandsFor(33, 0, 32, 8).empty());

    const std::vector<Band> bands = bandsFor(33, fullBand + 9, 32, 8);
    ASSERT_EQ(bands.size(), 2U);
    EXPECT_EQ(bands[0].blocks.y, kMaxBlocksInY);
    EXPECT_EQ(bands[1].top, fullBand);
    EXPECT_EQ(bands[1].blocks.x, 2U);
    EXPECT_EQ(bands[1].blocks.y, 2U);
}

TEST(Timing, IgnoresTheWarmUpAndAnOutlier) {
    std::vector<double> runs{100, 2, 50, 1};
    size_t next = 0;
    EXPECT_EQ(repeatTiming([&] { return runs.at(next++); }).seconds, 2);
}

using BufferGpu = GpuTest;

TEST_F(BufferGpu, KeepsItsDataAndPoisonsToNan) {
    DeviceBuffer<float> buffer(std::vector<float>{1, 2});
    EXPECT_EQ(buffer.download(), (std::vector<float>{1, 2}));
    buffer.poison();
    EXPECT_TRUE(std::isnan(buffer.download()[1]));
}

TEST_F(BufferGpu, RefusesImpossibleSizesAndLeavesNoErrorBehind) {
    EXPECT_THROW(DeviceBuffer<float>(SIZE_MAX / 2), std::length_error);
    EXPECT_THROW(DeviceBuffer<char>(size_t{1} << 50), CudaError);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

}  // namespace
}  // namespace primer::test
