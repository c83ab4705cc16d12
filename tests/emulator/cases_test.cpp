#include <algorithm>
#include <regex>
#include <sstream>

#include "app/text.hpp"
#include "student_program.hpp"

namespace primer::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> casesIn(const std::string& folder) {
    std::vector<fs::path> cases;
    for (const auto& entry :
         fs::directory_iterator(PRIMER_SOURCE_DIR "/tests/emulator/cases/" + folder)) {
        if (entry.path().extension() == ".cu") cases.push_back(entry.path());
    }
    std::sort(cases.begin(), cases.end());
    return cases;
}

std::string caseName(const testing::TestParamInfo<fs::path>& info) {
    return info.param.stem();
}

struct Case : testing::TestWithParam<fs::path> {
    static std::string sibling(const char* extension) {
        return app::readFile(fs::path(GetParam()).replace_extension(extension), 1 << 20);
    }

    StudentProgram program;
};

struct CorrectCase : Case {};
struct FaultyCase : Case {};
struct AccessCase : Case {};

TEST_P(CorrectCase, PrintsWhatTheGpuPrintedAndGetsNoReport) {
    for (const char* mode : {"-O2", "--check"}) {
        const support::Outcome outcome = program.buildAndRun({mode, GetParam()});
        EXPECT_EQ(outcome.out, sibling(".out")) << mode;
        EXPECT_EQ(outcome.err, "") << mode;
        EXPECT_EQ(outcome.code, 0) << mode;
    }
}

TEST_P(FaultyCase, IsReportedAtAMarkedLineAsTheRightKind) {
    const support::Outcome outcome = program.buildAndRun({"--check", GetParam()});
    EXPECT_EQ(outcome.code, 1);
    EXPECT_TRUE(has(outcome.err, "Usual cure: "));

    const std::string title = outcome.err.substr(0, outcome.err.find('\n'));
    std::smatch place;
    ASSERT_TRUE(std::regex_search(title, place, std::regex(R"(\.cu:(\d+): error: )")))
        << outcome.err;
    std::istringstream source(sibling(".cu"));
    std::string line;
    for (int number = 0; number < std::stoi(place[1]); ++number) std::getline(source, line);
    ASSERT_TRUE(has(line, "// FAULT")) << outcome.err;
    for (const char* kind : {"out-of-bounds", "race", "divergent", "uninitialised", "host pointer",
                             "device pointer", "use after"}) {
        EXPECT_EQ(app::contains(place.suffix().str(), kind), app::contains(line, kind))
            << outcome.err;
    }
    if (app::contains(line, "race")) {
        EXPECT_TRUE(
            std::regex_search(outcome.err, std::regex(R"(\.cu:\d+: block .* the same place)")))
            << outcome.err;
    }
}

TEST_P(AccessCase, MatchesNsightCompute) {
    const support::Outcome outcome = program.buildAndRun({"--profile", GetParam()});
    EXPECT_TRUE(has(outcome.err, GetParam().filename().string() + ":"));
    const app::Json counted = app::readJson(program.folder() / "profile.json");
    const app::Json measured = app::Json::parse(sibling(".json"));
    for (const auto& total : measured.items())
        EXPECT_EQ(counted.at(total.key()), total.value()) << total.key();
}

INSTANTIATE_TEST_SUITE_P(Emulator, CorrectCase, testing::ValuesIn(casesIn("correct")), caseName);
INSTANTIATE_TEST_SUITE_P(Emulator, FaultyCase, testing::ValuesIn(casesIn("faulty")), caseName);
INSTANTIATE_TEST_SUITE_P(Emulator, AccessCase, testing::ValuesIn(casesIn("access")), caseName);

}  // namespace
}  // namespace primer::test
