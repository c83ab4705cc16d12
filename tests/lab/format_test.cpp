// lab.json, and the problems that are drawn from it.
#include <set>

#include "app/errors.hpp"
#include "desk.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/handout.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/running/problem.hpp"

namespace primer::test {
namespace {

std::string complaintAbout(const std::string& part, const std::string& replacement) {
    const Desk desk;
    desk.write("lab.json", edited(saxpyFile("lab.json"), part, replacement));
    try {
        lab::drawProblem(lab::loadLab(desk / ""), 0, 1);
    } catch (const app::UsageError& error) {
        return error.what();
    }
    return "none";
}

TEST(LabFormat, NamesTheKeyAndTheFault) {
    EXPECT_TRUE(has(complaintAbout(R"("schema": 1)", R"("schema": 2)"), "newer CUDA Primer"));
    EXPECT_TRUE(
        has(complaintAbout("at_most", "atmost"), R"(cases[2] has the unknown key "atmost")"));
    EXPECT_TRUE(has(complaintAbout("busiest_thread", "warps"),
                    "cases[2].at_most.warps_data_percent must be one of: launches"));
    EXPECT_TRUE(has(complaintAbout("at_most", "at_least"), "belongs in at_most"));
    EXPECT_TRUE(has(complaintAbout(R"("points": 2)", R"("points": "2")"),
                    "cases[2].points must be a whole number, with no quotes"));
    EXPECT_TRUE(has(complaintAbout(R"("points": 2)", R"("points": 2.5)"), "whole number"));
    EXPECT_TRUE(has(complaintAbout(R"({"n": 1})", "{}"), R"(cases[0].values needs "n")"));
    EXPECT_TRUE(has(complaintAbout(R"(["n"])", R"(["a"])"), "earlier whole-number argument"));
    EXPECT_TRUE(has(complaintAbout(R"("inout")", R"("in")"), "nothing can be checked"));
    EXPECT_TRUE(has(complaintAbout(R"("name": "y")", R"("name": "x")"), "twice"));
    EXPECT_TRUE(
        has(complaintAbout(R"("name": "saxpy")", R"("name": "../saxpy")"), "must be a letter"));
    EXPECT_TRUE(has(complaintAbout(R"({"n": 1})", R"({"n": 2e9})"), "limit of 1048576 elements"));
    EXPECT_TRUE(has(complaintAbout(R"({"n": 1})", R"({"n": -1})"), "negative size"));
    EXPECT_TRUE(has(complaintAbout(R"({"n": 1})", R"({"n": [9, 3]})"), "range that is empty"));
    EXPECT_TRUE(has(complaintAbout(R"({"n": 1})", R"({"n": 1.5})"), "n does not fit the type int"));
    EXPECT_TRUE(has(complaintAbout("[1, 8]", "[0, 0.2]"), "too narrow"));
    EXPECT_TRUE(has(complaintAbout(R"({"n": 1})", R"({"n": 1}, "seed_argument": "x")"),
                    "seed_argument must name a whole number"));
}

// A count that only the schema knew would be accepted, and then never checked.
TEST(LabFormat, HasEveryCountAndTypeInItsSchema) {
    const app::Json parts = app::readJson(lab::toolFile("lab.schema.json"))["definitions"];
    const auto nameOf = [](const auto& each) { return std::string(each.name); };
    EXPECT_EQ(parts["limits"]["propertyNames"]["enum"],
              app::Json(lab::transformed(lab::kCounts, nameOf)));
    EXPECT_EQ(parts["argument"]["properties"]["type"]["enum"],
              app::Json(lab::transformed(lab::kElementTypes, nameOf)));
}

TEST(LabFormat, GivesTheLineOfASyntaxError) {
    const std::string complaint = complaintAbout(R"("order": 2,)", R"("order": 2,,)");
    EXPECT_TRUE(has(complaint, "lab.json: parse error at line 4, column 14: syntax error"));
    EXPECT_FALSE(app::contains(complaint, "UTF"));
    EXPECT_TRUE(
        has(complaintAbout("\"saxpy\",\n  \"order", "\"saxpy,\n  \"order"), "at line 4, column 0"));
}

TEST(LabFormat, RefusesARepeatedKey) {
    EXPECT_TRUE(has(complaintAbout(R"("n": 2049)", R"("n": 1, "n": 2)"),
                    "cases[3].values.n is given twice"));
    EXPECT_TRUE(has(complaintAbout(R"("order": 2)", R"("cases": [])"), ": cases is given twice"));
}

TEST(LabFormat, WarnsButStillOpens) {
    const Desk desk;
    desk.write("lab.json", edited(saxpyFile("lab.json"), R"("order": 2)",
                                  R"("advice": {"race-on-globl-memory": "Look."})"));
    const lab::Lab doubtful = lab::loadLab(desk / "");
    ASSERT_EQ(doubtful.warnings.size(), 1U);
    EXPECT_TRUE(has(doubtful.warnings[0], R"("race-on-globl-memory", which is not a diagnosis)"));
    EXPECT_TRUE(exits(desk.lab({"verify", "."}), 2, "race-on-globl-memory"));
}

TEST(LabFormat, AllowsOnlyTheLibraryCallsThatALabNames) {
    EXPECT_FALSE(lab::loadLab(kLabs / "scan").allowsLibraryCall("thrust::inclusive_scan"));
    const lab::Lab sort = lab::loadLab(kLabs / "radixSort");
    EXPECT_TRUE(sort.allowsLibraryCall("thrust::inclusive_scan"));
    EXPECT_FALSE(sort.allowsLibraryCall("thrust::inclusive_scan_by_key"));
    EXPECT_TRUE(has(lab::rulesAsMarkdown(sort), "and to call `thrust::inclusive_scan` or"));
    EXPECT_TRUE(lab::loadLab(kLabs / "monteCarlo").allowsLibraryCall("curandGenerateUniform"));
    EXPECT_TRUE(has(complaintAbout(R"("order": 2)", R"("libraries": ["Thrust"])"),
                    "libraries[0] must name a library's functions"));
}

TEST(LabRules, ShowEachCasesSizesAndLimits) {
    EXPECT_TRUE(has(lab::rulesAsMarkdown(lab::loadLab(kLabs / "saxpy")),
                    "the busiest block handles at most 75% of all accesses to global and shared "
                    "memory | `n` = 270001 to 270015 |"));
}

// The first that fails is the diagnosis.
TEST(LabRules, PutCeilingsBeforeFloorsAndSharesLast) {
    const Desk desk;
    desk.write("lab.json", edited(saxpyFile("lab.json"), R"({"n": 1})", R"({"n": 1},
        "at_least": {"launches": 1}, "at_most": {"busiest_thread_data_percent": 9, "streams": 1})"));
    const auto nameOf = [](const lab::Limit& limit) { return std::string(limit.count->name); };
    EXPECT_EQ(lab::transformed(lab::loadLab(desk / "").cases[0].limits, nameOf),
              (Arguments{"streams", "launches", "busiest_thread_data_percent"}));
}

TEST(LabTolerance, CanFollowSmallValues) {
    EXPECT_TRUE((lab::Tolerance{1e-3, 0}.allows(0, 5e-4)));
    EXPECT_FALSE((lab::Tolerance{0, 1e-3}.allows(0, 5e-4)));
    EXPECT_TRUE((lab::Tolerance{0, 1e-3}.allows(5.001e-4, 5e-4)));
    EXPECT_FALSE((lab::Tolerance{1, 1}.allows(std::nan(""), 1)));
    EXPECT_FALSE((lab::Tolerance{1, 1}.allows(1, HUGE_VAL)));
}

TEST(LabProblems, CoverTheirRangesAndNoMore) {
    const lab::Lab saxpy = lab::loadLab(kLabs / "saxpy");
    std::set<double> sizes;
    std::set<double> factors;
    for (uint64_t seed = 0; seed < 300; ++seed) {
        const lab::Problem problem = lab::drawProblem(saxpy, 1, seed);
        sizes.insert(problem.inputs[0][0]);
        factors.insert(problem.inputs[1][0]);
        ASSERT_EQ(problem.inputs[2].size(), problem.inputs[0][0]);
    }
    EXPECT_EQ(sizes.size(), 15U);
    EXPECT_EQ(*sizes.begin(), 17);
    EXPECT_EQ(*sizes.rbegin(), 31);
    EXPECT_EQ(factors.size(), 13U);  // 2 to 5, in quarters
}

// Saved marks name their seed, so what it draws must not change.
TEST(LabProblems, AreTheSameForASeedEverywhere) {
    EXPECT_EQ(lab::drawProblem(lab::loadLab(kLabs / "saxpy"), 1, 163482).sizes, "n = 31, a = 2.5");
}

TEST(LabProblems, SurviveTheTripToTheHarnessWholeOrNotAtAll) {
    for (const lab::Lab& each : lab::labsIn(kLabs)) {
        if (fs::exists(each.folder / "generate.cpp")) continue;  // that would need compiling
        const lab::Problem problem = lab::drawProblem(each, 1, 5);
        // Only the results come back.
        lab::Lab returned = each;
        lab::Problem results;
        lab::Values expected(problem.inputs.size());
        returned.arguments.clear();
        for (size_t i = 0; i < each.arguments.size(); ++i) {
            if (!each.arguments[i].isResult()) continue;
            returned.arguments.push_back(each.arguments[i]);
            results.inputs.push_back(expected[i] = problem.inputs[i]);
        }
        const std::string bytes = lab::encodeInputs(returned, results);
        EXPECT_EQ(lab::decodeOutputs(each, problem, bytes), expected);
        EXPECT_FALSE(lab::decodeOutputs(each, problem, bytes.substr(1)));
        EXPECT_FALSE(lab::decodeOutputs(each, problem, bytes + "x"));
    }
}

TEST(LabProblems, DrawOnlyQuartersWhateverTheRange) {
    const Desk desk;
    desk.write("lab.json", edited(saxpyFile("lab.json"), "[1, 8]", "[0.1, 0.9]"));
    const std::vector<double> drawn = lab::drawProblem(lab::loadLab(desk / ""), 2, 1).inputs[2];
    EXPECT_EQ(std::set<double>(drawn.begin(), drawn.end()), (std::set<double>{0.25, 0.5, 0.75}));
}

TEST(LabHints, AreTheSameHoweverTheFileWasSaved) {
    const Desk desk;
    lab::Lab saved;
    saved.folder = desk / "";
    for (const char* ending : {"\n", "\r\n", "\r"}) {
        desk.write("hints.md",
                   edited("\xef\xbb\xbf## One\n\n    code\n\n##\u00a0Two\nText\n", "\n", ending));
        const std::vector<lab::Hint> hints = lab::readHints(saved);
        ASSERT_EQ(hints.size(), 2U);
        EXPECT_EQ(hints[0].text, "    code");
        EXPECT_EQ(hints[1].title, "Two");
    }
}

}  // namespace
}  // namespace primer::test
