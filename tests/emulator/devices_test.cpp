// PRIMER_EMULATOR_DEVICES, and the samples' paths for several GPUs.
#include "student_program.hpp"

namespace primer::test {
namespace {

const Environment kThreeDevices{{"PRIMER_EMULATOR_DEVICES", "3"}};

support::Outcome onThreeDevices(const Arguments& arguments) {
    support::Command command = commandFor(arguments);
    command.environment = kThreeDevices;
    return support::run(command);
}

TEST(Devices, HaveTheirOwnMemoryAndVariablesAndReachEachOtherOnlyAsPeers) {
    const StudentProgram program(R"(__device__ int own = 1;
        __global__ void k(int* p) { *p += own++; }
        int main(int argc, char**) {
            int *first, *second, value = 10;
            cudaMalloc(&first, 4);
            cudaMemcpy(first, &value, 4, cudaMemcpyHostToDevice);
            k<<<1, 1>>>(first);
            cudaSetDevice(2);
            cudaMalloc(&second, 4);
            cudaMemcpyPeer(second, 2, first, 0, 4);
            k<<<1, 1>>>(second);
            cudaMemcpy(&value, second, 4, cudaMemcpyDeviceToHost);
            printf("%d %s", value, cudaGetErrorName(cudaSetDevice(3)));
            if (argc == 1) cudaDeviceEnablePeerAccess(0, 0);
            k<<<1, 1>>>(first);
            cudaMemcpy(&value, first, 4, cudaMemcpyDeviceToHost);
            printf(" %d", value);
        })",
                                 {"--check"});
    const support::Outcome outcome = program.run({"./a.out"}, kThreeDevices);
    EXPECT_EQ(outcome.out, "12 cudaErrorInvalidDevice 13");
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_TRUE(has(program.run({"./a.out", "no peers"}, kThreeDevices).err,
                    "a.cu:2: error: memory of another device"));
    EXPECT_TRUE(has(program.run({"./a.out"}, {{"PRIMER_EMULATOR_DEVICES", "0"}}).err,
                    "PRIMER_EMULATOR_DEVICES must be a whole number from 1 to 16"));
}

TEST(Devices, AreAllListedByDeviceQueryWithTheirPeers) {
    const support::Outcome outcome = onThreeDevices({"deviceQuery"});
    EXPECT_TRUE(endsWell(outcome));
    EXPECT_TRUE(has(outcome.out, "\nDevice 2: "));
    EXPECT_TRUE(has(outcome.out, "NumDevs = 3"));
    EXPECT_EQ(countOf(outcome.out, ") : Yes\n"), 6U);
    EXPECT_EQ(countOf(onThreeDevices({"deviceQuery", "--report"}).out, "| CPU emulator"), 3U);
}

TEST(Devices, AreAllMeasuredByBandwidthTest) {
    const auto resultsOn = [](const std::string& device) {
        return app::Json::parse(
            onThreeDevices({"bandwidthTest", "--device=" + device, "--json", "--mode=range",
                            "--start=4096", "--end=4096", "--increment=1"})
                .out);
    };
    const app::Json all = resultsOn("all");
    EXPECT_EQ(all.at("passed"), true);
    ASSERT_EQ(all.at("results").size(), 3U);
    for (const app::Json& result : all.at("results")) EXPECT_EQ(result.at("devices"), 3);
    EXPECT_EQ(resultsOn("2").at("device").at("index"), 2);
    EXPECT_TRUE(has(onThreeDevices({"bandwidthTest", "--device=3"}).err, "this machine has 3"));
}

}  // namespace
}  // namespace primer::test
