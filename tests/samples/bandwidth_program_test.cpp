#include "app/files.hpp"
#include "bandwidthTest/sweep.hpp"
#include "primer/backend.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

using bandwidth_test::Direction;
using bandwidth_test::HostMemory;
using bandwidth_test::Sweep;

TEST(BandwidthTest, TakesFlagsInAnyCaseWithOneDashOrTwo) {
    EXPECT_EQ(bandwidth_test::normaliseFlags(
                  {"-HtoD", "--MODE=Range", "-plot=My.SVG", "Two.svg", "-h", "-15"}),
              (Arguments{"--htod", "--mode=Range", "--plot=My.SVG", "Two.svg", "-h", "-15"}));
    EXPECT_TRUE(refuses({"bandwidthTest", "-htod", "-MODE=Range"}, 2, "needs --start"));
}

TEST(BandwidthTest, ListsTheSizesOfEachMode) {
    using Sizes = std::vector<size_t>;
    EXPECT_EQ(bandwidth_test::sizesFor("quick", 0, 0, 0), Sizes{32000000});
    EXPECT_EQ(bandwidth_test::sizesFor("range", 3000000000, 5500000000, 2000000000),
              (Sizes{3000000000, 5000000000}));
    const Sizes shmoo = bandwidth_test::sizesFor("shmoo", 0, 0, 0);
    EXPECT_EQ(shmoo.front(), 1000U);
    ASSERT_EQ(shmoo.size(), 81U);
    EXPECT_EQ((Sizes{shmoo[19], shmoo[20], shmoo[35], shmoo[40], shmoo[49], shmoo[64], shmoo[72],
                     shmoo[80]}),
              (Sizes{20000, 22000, 60000, 200000, 2000000, 18000000, 36000000, 68000000}));
    EXPECT_TRUE(std::is_sorted(shmoo.begin(), shmoo.end()));
}

TEST(BandwidthTest, RefusesRequestsThatMakeNoSense) {
    EXPECT_TRUE(refuses({"bandwidthTest", "--mode=range", "--start=9", "--end=1", "--increment=1"},
                        2, "larger than --end"));
    EXPECT_TRUE(refuses({"bandwidthTest", "--mode=range", "--start=1", "--end=1G", "--increment=1"},
                        2, "limit is 10000"));
    EXPECT_TRUE(refuses({"bandwidthTest", "--plot", ""}, 2, "name is empty"));
    EXPECT_TRUE(refuses({"bandwidthTest", "--start=1"}, 2, "need --mode=range"));
    EXPECT_TRUE(refuses({"bandwidthTest", "--memory=paged"}, 2, "--memory"));
    EXPECT_TRUE(refuses({"bandwidthTest", "--plot", "/no/such/folder/a.svg"}, 2, "cannot write"));
}

TEST(BandwidthTest, PrintsTheTableAndCsvThatScriptsParse) {
    const Sweep sweep{Direction::HostToDevice,
                      HostMemory::Pinned,
                      1,
                      50 << 20,
                      {{32000000, {{}, 0.0006, 53.3e9}}}};
    EXPECT_EQ(tableOf(sweep),
              " Host to Device Bandwidth, 1 Device(s)\n PINNED Memory Transfers\n"
              "   Transfer Size (Bytes)\tBandwidth(GB/s)\n   32000000\t\t\t53.3\n\n");
    EXPECT_EQ(csvOf(sweep),
              "bandwidthTest-H2D-Pinned, Bandwidth = 53.3 GB/s, Time = 0.00060 s, "
              "Size = 32000000 bytes, NumDevsUsed = 1\n");
}

TEST(BandwidthTest, TheCsvTimeWithinTheDeviceIsTheSizeOverTheRate) {
    const Sweep sweep{
        Direction::DeviceToDevice, HostMemory::Pinned, 1, 0, {{1000000000, {{}, 0.001, 2e12}}}};
    EXPECT_TRUE(has(csvOf(sweep), "Bandwidth = 2000.0 GB/s, Time = 0.00050 s"));
}

TEST(BandwidthTest, MarksL2AndGivesNoRateForAWrongCopy) {
    const Sweep sweep{Direction::DeviceToDevice,
                      HostMemory::Pinned,
                      1,
                      4096,
                      {{1000, {{}, 1, 2e9}}, {50000, {{false, "bad"}, 1, 7e9}}}};
    EXPECT_TRUE(has(tableOf(sweep), "up to 4096 bytes fit in L2"));
    EXPECT_TRUE(has(tableOf(sweep), "50000\t\t\tWRONG"));
}

using BandwidthTestGpu = GpuTest;
using BandwidthTestHugeGpu = HugeGpuTest;

TEST_F(BandwidthTestGpu, VerificationFailsUntilTheCopyIsWhole) {
    for (const Direction direction :
         {Direction::HostToDevice, Direction::DeviceToHost, Direction::DeviceToDevice}) {
        bandwidth_test::Copier copier(direction, HostMemory::Pinned, 1000);
        copier.prepare(1000);
        copier.enqueue(999);
        EXPECT_TRUE(has(copier.verify(1000).message, "index 999"));
    }
}

TEST_F(BandwidthTestGpu, QuickModeEndsWithTheSummary) {
    const support::Outcome outcome = runProgram({"bandwidthTest"});
    EXPECT_TRUE(endsWell(outcome));
    for (const char* part : {"Device to Host Bandwidth", "to host, pageable", "both ways",
                             "latency", "within the device"}) {
        EXPECT_TRUE(has(outcome.out, part));
    }
}

TEST_F(BandwidthTestGpu, TagsEachKindOfMemory) {
    const auto csv = [](const std::string& flag) {
        return runProgram({"bandwidthTest", "-CSV", "--device=ALL", "--mode=range", "--start=1",
                           "--end=70001", "--increment=35k", "--cputiming", flag})
            .out;
    };
    EXPECT_EQ(countOf(csv("--wc"), "bandwidthTest-D2H-Pinned-WriteCombined, Bandwidth = "), 3U);
    EXPECT_EQ(countOf(csv("--memory=PAGEABLE"), "bandwidthTest-H2D-Paged, Bandwidth = "), 3U);
    EXPECT_EQ(countOf(csv("-dtod"), "bandwidthTest-"), 3U);
    const support::Outcome both =
        runProgram({"bandwidthTest", "--wc", "--memory=pageable", "--htod", "--csv"});
    EXPECT_TRUE(endsWell(both));
    EXPECT_TRUE(has(both.out, "bandwidthTest-H2D-Paged, "));
}

TEST_F(BandwidthTestGpu, RefusesMoreThanTheMemoryHolds) {
    EXPECT_TRUE(
        refuses({"bandwidthTest", "--mode=range", "--start=9T", "--end=9T", "--increment=1"}, 1,
                "device memory"));
}

TEST_F(BandwidthTestGpu, PlotsASweep) {
    const support::ScratchFolder folder;
    const Arguments command{"bandwidthTest", "--mode=shmoo", "--dtod", "--plot",
                            folder / "Rates.svg"};
    if (kEmulated) {
        EXPECT_TRUE(refuses(command, 1, "--plot needs a GPU"));
        return;
    }
    EXPECT_TRUE(endsWell(runProgram(command)));
    EXPECT_EQ(countOf(app::readFile(folder / "Rates.svg", 1 << 20), "<circle"),
              bandwidth_test::sizesFor("shmoo", 0, 0, 0).size());
}

TEST_F(BandwidthTestHugeGpu, CopiesMoreThan2To32Bytes) {
    SKIP_UNLESS_FREE(10e9);
    const app::Json json = runForJson(
        {"bandwidthTest", "--dtod", "--mode=range", "--start=5G", "--end=5G", "--increment=1"});
    EXPECT_EQ(json["passed"], true);
    EXPECT_EQ(json["results"][0]["bytes"], 5000000000);
}

}  // namespace
}  // namespace primer::test
