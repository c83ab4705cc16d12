// Every row of faults.def: its test, and its line in the manual.
//
// A program in mistakes/ makes the mistake that its argument names, so one build serves many
// tests. A marked line gives the name, and the id of the fault that must be reported there. A
// comment at the end may give words that the report says, or never says.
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

void expectEachReported(const std::string& file, size_t count, const char* target = "-arch=sm_80") {
    const std::string source = app::readFile(kTestFolder + "mistakes/" + file, 1 << 20);
    const StudentProgram program(source, {"--check", target});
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
        const auto kind = emulator::faultWithId(mistake.id);
        if (!kind) FAIL() << "no fault has the id " << mistake.id;
        const emulator::FaultRow& row = rowOf(*kind);
        const bool isError = row.severity == emulator::Severity::Error;
        EXPECT_EQ(outcome.code, isError ? 1 : 0);
        const std::string start =
            "a.cu:" + std::to_string(mistake.line) + (isError ? ": error: " : ": warning: ");
        EXPECT_TRUE(app::startsWith(outcome.err, start + row.title));
        const app::Json faults = program.faults();
        EXPECT_EQ(faults.empty() ? "" : faults[0].at("id"), mistake.id);
        if (app::contains(mistake.id, "race") || app::contains(mistake.id, "missing-wait")) {
            EXPECT_TRUE(
                std::regex_search(outcome.err, std::regex(R"(a\.cu:\d+: .* the same place)")));
        }
        reports[mistake.name] = outcome.err;
    }
    EXPECT_EQ(reports.size(), count);

    const std::regex words(R"(\n// (\w+) (never )?says (.*))");
    for (std::sregex_iterator each(source.begin(), source.end(), words), end; each != end; ++each) {
        const std::string& report = reports.at(each->str(1));
        EXPECT_NE(app::contains(report, each->str(3)), (*each)[2].matched) << each->str() << "\n"
                                                                           << report;
    }
}

TEST(Faults, OfAFirstCourseAreReportedAtTheirLinesWithFittingAdvice) {
    expectEachReported("classics.cu", 39);
}

TEST(Faults, WithMemoryOrderAndArithmeticAreReported) {
    expectEachReported("kernels.cu", 40);
}

TEST(Faults, InHostCodeAreReported) {
    expectEachReported("host.cu", 25);
}

TEST(Faults, WithModernFeaturesAreReported) {
    expectEachReported("modern.cu", 29);
}

TEST(Faults, WithHoppersFeaturesAreReported) {
    expectEachReported("hopper.cu", 48, "-arch=sm_90a");
}

TEST(LibraryFaults, AreReportedAtTheProgramsOwnLines) {
    expectEachReported("libraries.cu", 8);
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

TEST(Faults, EachHasItsLineInTheManual) {
    const std::string manual = app::readFile(PRIMER_SOURCE_DIR "/docs/checker.md", 1 << 20);
    const size_t start = manual.find("## What it reports");
    const std::string tables = manual.substr(start, manual.find("\n## ", start) - start);
    const std::regex id("(?:\n\\| |`, )`([a-z]+(?:-[a-z]+)+)(?=`)");
    std::set<std::string> listed;
    for (std::sregex_iterator each(tables.begin(), tables.end(), id), end; each != end; ++each)
        listed.insert(each->str(1));
    EXPECT_EQ(listed, allIds());
}

}  // namespace
}  // namespace primer::test
