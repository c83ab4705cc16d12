// The one report that the harness gives of a run on the emulator.
#include "lab/running/run_report.hpp"
#include "marker.hpp"

namespace primer::test {
namespace {

TEST(RunReport, NeverTakesAMissingCountForZero) {
    lab::RunReport written;
    written.counts["launches"] = 2;
    nlohmann::json json = written;
    const lab::RunReport read = lab::reportIn(json.dump());
    EXPECT_EQ(read.count("launches"), 2);
    EXPECT_THROW(read.count("global_atomics"), std::runtime_error);

    EXPECT_THROW(lab::reportIn(json.dump().substr(0, 100)).count("launches"), std::runtime_error);
    json.erase("clues");
    EXPECT_THROW(lab::reportIn(json.dump()).count("launches"), std::runtime_error);
}

TEST(RunReport, HoldsOnlyFaultsOfTheEmulatorsTable) {
    lab::RunReport written;
    written.faults.push_back({"use-after-free", "", ""});
    EXPECT_EQ(lab::reportIn(lab::jsonTextOf(written)).faults.size(), 1U);
    written.faults.push_back({"=1+1", "", ""});
    EXPECT_TRUE(lab::reportIn(lab::jsonTextOf(written)).faults.empty());
}

TEST(GradingReport, GivesEveryCountOfACall) {
    const lab::Lab saxpy = lab::loadLab(kLabs / "saxpy");
    const lab::Sandbox sandbox(lab::Isolation::None, {});
    const lab::Harness harness(saxpy, sandbox);
    const lab::Problem problem = lab::drawProblem(saxpy, 2, 1, nullptr);  // 4096 elements
    lab::RunOptions options;
    options.profiles = true;
    const lab::RunReport report =
        lab::Program(harness, "saxpy.cu", {saxpyFile()}, "--check").run(problem, options).report;

    const std::map<std::string, double> notZero{{"launches", 1},
                                                {"threads", 4096},
                                                {"global_bytes_read", 2 * 4096 * 4},
                                                {"global_loads", 2 * 4096},
                                                {"global_bytes_written", 4096 * 4},
                                                {"global_load_sectors", 2 * 4096 / 8},
                                                {"global_store_sectors", 4096 / 8},
                                                {"streams", 1},
                                                {"unfinished_operations", 1},
                                                {"busiest_thread_data_percent", 100.0 / 4096},
                                                {"busiest_thread_access_percent", 100.0 / 4096},
                                                {"busiest_block_access_percent", 100.0 / 16}};
    EXPECT_EQ(report.counts.size(), lab::kCounts.size());
    for (const lab::Count& count : lab::kCounts) {
        const auto expected = notZero.find(count.name);
        EXPECT_DOUBLE_EQ(report.count(count.name), expected == notZero.end() ? 0 : expected->second)
            << count.name;
    }
}

}  // namespace
}  // namespace primer::test
