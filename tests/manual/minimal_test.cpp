// A student copies minimal.cu out of the project, so it must build with nothing beside it.
#include <algorithm>

#include "emulator/student_program.hpp"

namespace primer::test {
namespace {

std::vector<std::string> samplesThatTeachAKernel() {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(PRIMER_SOURCE_DIR "/samples")) {
        const std::string name = entry.path().filename();
        const bool teachesNone =
            name == "bandwidthTest" || name == "deviceQuery" || name == "pytorch";
        if (entry.is_directory() && !teachesNone) names.push_back(name);
    }
    std::sort(names.begin(), names.end());
    return names;
}

using MinimalProgram = testing::TestWithParam<std::string>;

TEST_P(MinimalProgram, IsShortBuildsAloneAndPassesTheChecker) {
    const std::string source =
        app::readFile(PRIMER_SOURCE_DIR "/samples/" + GetParam() + "/minimal.cu", 1 << 20);
    EXPECT_LE(std::count(source.begin(), source.end(), '\n'), 80);

    const support::Outcome outcome = runSource(source, {"--check"});
    EXPECT_EQ(outcome.code, 0);
    EXPECT_NE(outcome.out, "");
    EXPECT_EQ(outcome.err, "");
}

INSTANTIATE_TEST_SUITE_P(Manual, MinimalProgram, testing::ValuesIn(samplesThatTeachAKernel()),
                         [](const auto& sample) { return sample.param; });

}  // namespace
}  // namespace primer::test
