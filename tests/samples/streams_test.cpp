#include <cstring>

#include "app/host.hpp"
#include "streams/problem.hpp"
#include "support/gpu_test.hpp"

namespace primer::test {
namespace {

using StreamsGpu = GpuTest;
using StreamsHugeGpu = HugeGpuTest;

TEST(Streams, TheReferenceEqualsSingleSteps) {
    uint32_t state = 5;
    for (int step = 0; step < 77; ++step)
        state = state * streams::kMultiplier + streams::kIncrement;
    EXPECT_EQ(streams::reference({5}, 77)[0], state);
}

TEST(Streams, AStepStartsWhenItsStreamAndItsEngineAreFree) {
    using streams::Step;
    std::vector<double> starts;
    for (const streams::Span& span : streams::withStarts({{Step::CopyIn, 0, 0, 2},
                                                          {Step::Kernel, 0, 0, 7},
                                                          {Step::CopyIn, 1, 0, 4},
                                                          {Step::Kernel, 1, 0, 9}}))
        starts.push_back(span.start);
    EXPECT_EQ(starts, (std::vector<double>{0, 2, 2, 7}));
}

TEST_F(StreamsGpu, EveryRoundTripIsRightAtAwkwardSizes) {
    for (const size_t size : {1, 255, 256, 257, 7919, 8191, 8192, 8193}) {
        for (const auto memory : {streams::HostMemory::Pageable, streams::HostMemory::Pinned}) {
            streams::Problem problem(size, memory);
            for (const auto run : {streams::runInSeries, streams::runOverlapped}) {
                problem.poison();
                EXPECT_FALSE(problem.check().passed);
                run(problem.job());
                EXPECT_TRUE(passes(problem.check())) << "at " << size;
            }
        }
    }
}

TEST_F(StreamsGpu, EachSmallLaunchTakesOneStep) {
    const std::vector<uint32_t> values = app::randomWords(3, 1);
    const DeviceBuffer<uint32_t> in(values);
    DeviceBuffer<uint32_t> out(values.size());
    out.poison();
    streams::launchManySteps(in.data(), out.data(), values.size(), nullptr);
    EXPECT_TRUE(passes(compare(out.download(), streams::reference(values, streams::kLaunches))));
}

// The host holds one array, which is both input and output.
TEST_F(StreamsHugeGpu, EveryRoundTripIsRightPast2To31Elements) {
    constexpr size_t kSize = (size_t{1} << 31) + 1009;
    SKIP_UNLESS_FREE(4.1 * kSize);
    if (app::availableHostBytes() < 5 * kSize) GTEST_SKIP() << "needs more host memory";
    std::vector<uint32_t> values(kSize);
    DeviceBuffer<uint32_t> device(kSize);
    const streams::Streams owner;
    streams::Timeline timeline;
    for (const auto run : {streams::runInSeries, streams::runOverlapped}) {
        const std::vector<uint32_t> expected = streams::reference({values[0]}, streams::kSteps);
        device.poison();
        run({values.data(), values.data(), device.data(), kSize, owner.all.data(), &timeline});
        PRIMER_CHECK(cudaDeviceSynchronize());
        // Each value must equal the one before it.
        EXPECT_EQ(values[0], expected[0]);
        EXPECT_EQ(std::memcmp(&values[0], &values[1], (kSize - 1) * sizeof(uint32_t)), 0);
    }
}

}  // namespace
}  // namespace primer::test
