// The command lines of hello, scalarMultiply and vectorAdd.
#include "primer/backend.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"

namespace primer::test {
namespace {

using FirstProgramsGpu = GpuTest;

TEST_F(FirstProgramsGpu, HelloPrintsEachThreadsPlace) {
    const std::string out = runProgram({"hello", "--blocks", "2", "--threads", "8x8"}).out;
    EXPECT_EQ(countOf(out, "Hello from"), 128U);
    EXPECT_TRUE(has(out, "block 1, thread 40, warp 1, global index 104\n"));
}

TEST_F(FirstProgramsGpu, HelloLosesNoLineAtItsLimit) {
    const support::Outcome outcome = runProgram({"hello", "--blocks", "1024", "--threads", "1024"});
    EXPECT_EQ(countOf(outcome.out, "Hello from"), 1U << 20);
    EXPECT_TRUE(
        refuses({"hello", "--blocks", "1025", "--threads", "1024"}, 2, "limit is 1048576 lines"));
}

TEST_F(FirstProgramsGpu, HelloSinglesOutOneThread) {
    const std::string out = runProgram({"hello", "--only-thread", "5"}).out;
    EXPECT_EQ(countOf(out, "Hello from"), 1U);
    EXPECT_TRUE(has(out, "block 1, thread 1, warp 0, global index 5"));
    EXPECT_EQ(runForJson({"hello", "--only-thread", "5"})["results"][0]["threads"].dump(),
              R"([{"block":1,"thread":1,"warp":0,"global":5}])");
    EXPECT_TRUE(refuses({"hello", "--only-thread", "8"}, 2, "the last is 7"));
}

TEST_F(FirstProgramsGpu, AnIllegalLaunchNamesItsLimit) {
    EXPECT_TRUE(
        refuses({"hello", "--threads", "1025"}, 1, "threads per block: this GPU's limit is 1024"));
    EXPECT_TRUE(refuses({"hello", "--threads", "33x32"}, 1, "1056 threads per block"));
    EXPECT_TRUE(refuses({"hello", "--threads", "1x1x65"}, 1, "in z: this GPU's limit is 64"));
    EXPECT_TRUE(refuses({"hello", "--blocks", "1x65536"}, 1, "in y: this GPU's limit is 65535"));
    EXPECT_TRUE(refuses({"hello", "--blocks", "4294967297"}, 1, "limit is 2147483647"));
    EXPECT_TRUE(refuses({"vectorAdd", "--threads", "4294967297"}, 1, "limit is 1024"));
}

TEST_F(FirstProgramsGpu, ScalarMultiplyPrintsEveryDigit) {
    const std::string out = runProgram({"scalarMultiply"}).out;
    EXPECT_EQ(countOf(out, " 1.218994140625"), 2U);
    EXPECT_TRUE(has(out, "by 1.019999980926513671875\n"));
    const app::Json json =
        runForJson({"scalarMultiply", "--value", "-3", "--factor", "0.5f", "--steps", "2"});
    EXPECT_EQ(json["results"][0]["steps"].back()["gpu"], -0.75);
}

TEST(FirstPrograms, ScalarMultiplyRefusesWhatAFloatCannotHold) {
    for (const char* text : {"nan", "inf", "1e39", "1e-60", "1,02", "x"}) {
        EXPECT_TRUE(refuses({"scalarMultiply", "--factor", text}, 2, "--factor"));
    }
    EXPECT_TRUE(refuses({"scalarMultiply", "--size", "9", "--steps", "2"}, 2, "excludes"));
}

TEST_F(FirstProgramsGpu, VectorAddRunsOneVariantAndSaysPassedOnlyOnAGpu) {
    const std::string out = runProgram({"vectorAdd", "--size", "1e3", "--variant", "naive"}).out;
    EXPECT_TRUE(has(out, "naive"));
    EXPECT_EQ(countOf(out, "float4"), 0U);
    EXPECT_EQ(countOf(out, "Test PASSED"), kEmulated ? 0U : 1U);
    EXPECT_EQ(countOf(out, "CPU loop"), kEmulated ? 0U : 1U);
}

TEST_F(FirstProgramsGpu, TheMinimalProgramsWork) {
    EXPECT_EQ(countOf(runProgram({"hello-minimal"}).out, "Hello from"), 8U);
    EXPECT_TRUE(
        has(runProgram({"scalarMultiply-minimal"}).out, "GPU 1.218994140625, CPU 1.218994140625"));
    EXPECT_EQ(runProgram({"vectorAdd-minimal"}).out, "0 of 50000 sums are wrong\n");
}

}  // namespace
}  // namespace primer::test
