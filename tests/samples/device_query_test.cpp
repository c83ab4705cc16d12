#include "app/files.hpp"
#include "deviceQuery/listing.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

// A run as schema 1 stores it. Every later release must still read this file.
const std::string kSavedH100 = PRIMER_SOURCE_DIR "/tests/samples/data/h100-schema1.json";

TEST(DeviceQuery, PrintsCoresAndPeaksOrUnknown) {
    app::Device device{0, "H100", 9, 0, 132, 1980000, 2619000, 5120};
    const std::string lines = device_query::listSpeeds(device);
    EXPECT_TRUE(has(lines, "  (132) Multiprocessors, (128) CUDA Cores/MP:    16896 CUDA Cores\n"));
    EXPECT_TRUE(
        has(lines, "  GPU Max Clock rate:                            1980 MHz (1.98 GHz)\n"));
    EXPECT_TRUE(has(lines, "3352.3 GB/s"));
    device.major = 99;
    EXPECT_TRUE(has(device_query::listSpeeds(device), "unknown CUDA Cores"));
}

TEST(DeviceQuery, ListsPeerAccessEachWay) {
    EXPECT_EQ(device_query::listPeerAccess({{0, "A"}, {1, "B"}}, {{1}, {}}),
              "> Peer access from A (GPU0) -> B (GPU1) : Yes\n> Peer access from B (GPU1) -> A "
              "(GPU0) : No\n");
}

TEST(DeviceQuery, SetsSavedRunsSideBySideWithNoGpu) {
    const support::ScratchFolder folder;
    app::Json other = app::readJson(kSavedH100);
    other["schema"] = 1.0;
    other["host"]["name"] = "lab|7";
    other["results"][0]["cuda_cores"] = nullptr;
    app::writeFile(folder / "notepad.json", "\xef\xbb\xbf" + other.dump() + "\r\n");

    const support::Outcome outcome =
        runProgram({"deviceQuery", "--report", kSavedH100, folder / "notepad.json"});
    EXPECT_TRUE(endsWell(outcome));
    for (const char* part :
         {"lab\\|7", "| 16896 ", "| unknown ", "| 1980 MHz", "| 48 KiB", "| 50 MiB", "| 9.0"}) {
        EXPECT_TRUE(has(outcome.out, part));
    }
}

TEST(DeviceQuery, SaysWhatIsWrongWithASavedRun) {
    const support::ScratchFolder folder;
    const auto refusesFile = [&](const std::string& content, const std::string& reason) {
        app::writeFile(folder / "run.json", content);
        return refuses({"deviceQuery", "--report", kSavedH100, folder / "run.json"}, 2, reason);
    };
    const auto changed = [](const char* pointer, const app::Json& value) {
        app::Json run = app::readJson(kSavedH100);
        run[app::Json::json_pointer(pointer)] = value;
        return run.dump();
    };
    EXPECT_TRUE(refusesFile("", "run.json is empty"));
    EXPECT_TRUE(refusesFile(std::string("\xff\xfe{\0}\0", 6), "save it as UTF-8"));
    EXPECT_TRUE(refusesFile("[1]", "not written by `deviceQuery --json`"));
    EXPECT_TRUE(refusesFile(std::string(100000, '['), "nested too deeply"));
    EXPECT_TRUE(refusesFile(changed("/schema", 2), "newer"));
    EXPECT_TRUE(refusesFile(changed("/schema", "1"), "schema is not a number"));
    EXPECT_TRUE(refusesFile(changed("/error", "no driver"), "failed: no driver"));
    EXPECT_TRUE(refusesFile(changed("/host", 3), "/host/name is missing"));
    EXPECT_TRUE(refusesFile(changed("/results/0/l2_bytes", "big"), "/l2_bytes is not"));
    EXPECT_TRUE(refuses({"deviceQuery", "--report", folder / "gone.json"}, 2, "No such file"));
}

using DeviceQueryGpu = GpuTest;

TEST_F(DeviceQueryGpu, HasTheLabelsThatScriptsGrep) {
    const std::string out = runProgram({"deviceQuery"}).out;
    for (const char* label : {" CUDA Capable device(s)\n", "\nDevice 0: \"",
                              "  Warp size:                                     32\n",
                              "CUDA Capability Major/Minor version number:    ", ", NumDevs = "}) {
        EXPECT_TRUE(has(out, label));
    }
}

TEST_F(DeviceQueryGpu, ASavedRunGivesTheSameReportAsALiveOne) {
    const support::ScratchFolder folder;
    app::writeFile(folder / "here.json", runProgram({"deviceQuery", "--json"}).out);
    const support::Outcome live = runProgram({"deviceQuery", "--report"});
    EXPECT_TRUE(endsWell(live));
    EXPECT_EQ(runProgram({"deviceQuery", "--report", folder / "here.json"}).out, live.out);
}

}  // namespace
}  // namespace primer::test
