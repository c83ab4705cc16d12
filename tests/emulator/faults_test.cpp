// Every row of faults.def: its test, and its line in the manual.
//
// A program in mistakes/ makes the mistake that its argument names, so one build serves many
// tests. A marked line gives the name, and the id of the fault that must be reported there.
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "../../tools/emulator/model/fault_id.hpp"
#include "app/text.hpp"
#include "student_program.hpp"

namespace primer::test {
namespace {

const std::string kTestFolder = PRIMER_SOURCE_DIR "/tests/emulator/";

struct Mistake {
    std::string name;
    std::string id;
    int line;
};

std::vector<Mistake> mistakesIn(const std::string& source) {
    const std::regex mark(R"((?://|,) ([a-z][A-Za-z]+) ([a-z]+(?:-[a-z]+)+)(?=,|$))");
    std::vector<Mistake> mistakes;
    std::istringstream lines(source);
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        for (std::smatch found; std::regex_search(line, found, mark); line = found.suffix())
            mistakes.push_back({found[1], found[2], number});
    }
    return mistakes;
}

// Returns each mistake's report, by name.
std::map<std::string, std::string> expectEachReported(const std::string& file) {
    const std::string source = app::readFile(kTestFolder + "mistakes/" + file, 1 << 20);
    const StudentProgram program(source, {"--check"});
    const auto run = [&](const std::string& name) {
        return program.run({"./a.out", name}, {{"PRIMER_EMULATOR_DEVICES", "2"}});
    };
    const support::Outcome correct = run("none");
    EXPECT_EQ(correct.code, 0);
    EXPECT_EQ(correct.err, "");

    std::map<std::string, std::string> reports;
    for (const Mistake& mistake : mistakesIn(source)) {
        const support::Outcome outcome = run(mistake.name);
        SCOPED_TRACE(mistake.name + ": " + outcome.err);
        const emulator::FaultRow& row = rowOf(emulator::faultWithId(mistake.id).value());
        EXPECT_EQ(outcome.code, row.severity == emulator::Severity::Error ? 1 : 0);
        const app::Json faults = program.faults();
        const app::Json first = faults.empty() ? app::Json::object() : faults[0];
        EXPECT_EQ(first.value("id", ""), mistake.id);
        EXPECT_EQ(first.value("file", ""), "a.cu");
        EXPECT_EQ(first.value("line", 0), mistake.line);
        reports[mistake.name] = outcome.err;
    }
    return reports;
}

TEST(Faults, InKernelsAreReportedAtTheirLinesWithFittingAdvice) {
    const auto reports = expectEachReported("kernels.cu");
    EXPECT_TRUE(has(reports.at("inWarp"), "__syncwarp()"));
    EXPECT_TRUE(has(reports.at("otherPair"), "__syncthreads()"));
    for (const char* name : {"twoValues", "noRelease"})
        EXPECT_EQ(countOf(reports.at(name), "__sync"), 0U) << reports.at(name);
    EXPECT_TRUE(has(reports.at("pastLocal"), "byte 16 of the thread's own `first`"));
}

TEST(Faults, WithModernFeaturesAreReportedAtTheirLines) {
    EXPECT_EQ(expectEachReported("modern.cu").size(), 26U);
}

TEST(LibraryFaults, AreReportedAtTheProgramsOwnLines) {
    EXPECT_EQ(expectEachReported("libraries.cu").size(), 6U);
}

std::set<std::string> allIds() {
    std::set<std::string> ids;
    for (const emulator::FaultRow& row : emulator::kFaults) EXPECT_TRUE(ids.insert(row.id).second);
    return ids;
}

TEST(Faults, EachHasATest) {
    std::set<std::string> tested;
    for (const char* folder : {"mistakes", "cases/faulty", "cases/warned"}) {
        for (const auto& entry : std::filesystem::directory_iterator(kTestFolder + folder)) {
            const std::string source = app::readFile(entry.path(), 1 << 20);
            if (std::smatch id; std::regex_search(source, id, std::regex("// Expect ([a-z-]+)"))) {
                tested.insert(id[1]);
            } else {
                for (const Mistake& mistake : mistakesIn(source)) tested.insert(mistake.id);
            }
        }
    }
    EXPECT_EQ(tested, allIds());
}

}  // namespace
}  // namespace primer::test
