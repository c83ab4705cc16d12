// lab new and verify, and a private lab in a student's hands.
#include "desk.hpp"
#include "lab/marking/grader.hpp"
#include "lab/marking/soundness.hpp"

namespace primer::test {
namespace {

TEST(PrivateLab, IsSoundAsScaffoldedAndCanBeHandedOut) {
    const Desk desk;
    ASSERT_TRUE(exits(desk.lab({"new", "week-2", "my labs/second"}), 0));
    EXPECT_EQ(desk.json({"list", "my labs"})["labs"][0]["name"], "week-2");
    EXPECT_TRUE(exits(desk.lab({"verify", "my labs/second", "--no-gpu"}), 0, "The lab is sound"));

    ASSERT_TRUE(exits(desk.lab({"start", "my labs/second", "handout"}), 0));
    EXPECT_EQ(desk.run({"grep", "-rl", "blockIdx", "handout"}).out, "");
    desk.write("handout/week-2.cu", desk.read("my labs/second/solution.cu"));
    fs::remove_all(desk / "my labs");
    EXPECT_TRUE(exits(desk.lab({"check", "handout", "--no-gpu"}), 0, "Score: 10 of 10"));
    EXPECT_TRUE(exits(desk.lab({"hint", "handout"}), 0, "Hint 1 of 2"));
}

TEST(PrivateLab, IsNotHandedOutIfItDoesNotBuild) {
    const Desk desk;
    desk.lab({"new", "mine", "mine"});
    desk.write("mine/reference.cpp", "void scale(int, float, const float*, float*) { oops; }");
    EXPECT_TRUE(exits(desk.lab({"start", "mine", "handout"}), 2, "reference.cpp:1"));
    EXPECT_FALSE(fs::exists(desk / "handout"));
}

TEST(PrivateLab, IsNotGradedFromAHandoutThatLacksTheHiddenCases) {
    const Desk desk;
    desk.lab({"new", "mine", "mine"});
    app::Json json = app::readJson(desk / "mine/lab.json");
    json["cases"].back()["hidden"] = true;
    desk.write("mine/lab.json", json.dump());
    ASSERT_TRUE(exits(desk.lab({"start", "mine", "handout"}), 0));
    const char* refusal = "lacks the hidden cases";
    EXPECT_TRUE(exits(desk.lab({"grade", "handout/.lab", "handout", "-o", "marks"}), 2, refusal));
    EXPECT_TRUE(exits(desk.lab({"gradescope", "handout/.lab", "-o", "a.zip"}), 2, refusal));
}

TEST(LabVerify, FailsEachProofThatDoesNotHold) {
    const Desk desk;
    desk.lab({"new", "mine", "mine"});
    const std::string solution = desk.read("mine/solution.cu");
    desk.write("mine/starter.cu", solution);
    desk.write("mine/solution.cu", edited(solution, "factor * in", "factor + in"));
    desk.write("mine/mistakes/no_block_index.cu", "// Diagnosis: tail-missing\n" + solution);
    desk.write("mine/mistakes/no_guard.cu",
               "// Diagnosis: tail-missing\n" + desk.read("mine/mistakes/no_guard.cu"));
    const app::Json json = desk.json({"verify", "mine", "--no-gpu"});
    Arguments flaws;
    for (const app::Json& result : json["results"]) flaws.push_back(result.value("error", ""));
    EXPECT_EQ(flaws, (Arguments{"it must get full marks", "it must lose marks",
                                "it must lose marks", "it must be diagnosed as tail-missing", ""}));
    EXPECT_EQ(json["passed"], false);
}

TEST(LabVerify, FindsAToleranceThatAcceptsZeros) {
    const Desk desk;
    desk.lab({"new", "mine", "mine"});
    desk.write("mine/reference.cpp",
               edited(desk.read("mine/reference.cpp"), "factor * in", "1e-6f * in"));
    lab::Lab tiny = lab::loadLab(desk / "mine");
    tiny.tolerance.absolute = 0.001;
    const std::vector<lab::LazyResult> lazy =
        lab::tryLazyResults(tiny, lab::Grader(tiny, {1}).exam());
    ASSERT_EQ(lazy.size(), 3U);
    EXPECT_EQ(lazy[0].passes.size(), 3U);
    EXPECT_TRUE(has(lazy[0].flaw, "relative_tolerance"));
    EXPECT_EQ(lazy[1].flaw, "");
    EXPECT_EQ(lazy[2].name, "a copy of `in` in `out`");
}

TEST(LabVerify, NamesTheMutantsThatSmallCasesMiss) {
    const Desk desk;
    desk.lab({"new", "mine", "mine"});
    // With a grid-stride loop, one block gives the right values at any size.
    desk.write("mine/solution.cu",
               edited(desk.read("mine/solution.cu"), "if (i < n)",
                      "for (int first = i, i = first; i < n; i += gridDim.x * blockDim.x)"));
    desk.write("mine/lab.json", edited(desk.read("mine/lab.json"), R"(block_access_percent": 75)",
                                       R"(block_access_percent": 100)"));
    const app::Json json = desk.json({"verify", "mine", "--no-gpu"});
    EXPECT_EQ(json["passed"], true);
    ASSERT_EQ(json["mutants"].size(), 2U) << json.dump(2);
    EXPECT_EQ(json["mutants"][0]["keeps_full_marks"], false);
    EXPECT_EQ(json["mutants"][1]["variant"], "solution.cu:7: a grid of one block");
    EXPECT_EQ(json["mutants"][1]["keeps_full_marks"], true);
}

TEST(LabMutants, ChangeOnePlaceEachInAnyFile) {
    const std::string launch =
        "// blockIdx.x\nf(blockIdx.y); k<<<dim3(a, b), 8>>>(); k<<<1, 8>>>();";
    const std::vector<lab::Mutant> mutants =
        lab::mutantsOf({launch, {{"sum.cuh", "__syncthreads();\n__syncwarp(mask);"}}});
    ASSERT_EQ(mutants.size(), 6U);
    EXPECT_EQ(mutants[0].name, "solution.cu:2: blockIdx.y as 0");
    EXPECT_EQ(mutants[0].answer.source, edited(launch, "blockIdx.y", "0U"));
    EXPECT_EQ(mutants[1].answer.source, edited(launch, "dim3(a, b)", "1"));
    EXPECT_TRUE(has(mutants[2].answer.source, "<<<dim3(dim3(dim3(a, b)).y, dim3(dim3(a, b)).x, "));
    EXPECT_EQ(mutants[5].name, "sum.cuh:2: no __syncwarp");
    EXPECT_EQ(mutants[5].answer.source, launch);
    EXPECT_EQ(mutants[5].answer.otherFiles.at("sum.cuh"), "__syncthreads();\n(void)(mask);");
}

TEST(LabVerify, NamesWhatALabLacks) {
    const Desk desk;
    desk.lab({"new", "mine", "mine"});
    const Arguments verify{"verify", "mine", "--no-gpu"};
    desk.write("mine/starter.cu", "void renamed() {}");
    EXPECT_TRUE(exits(desk.lab(verify), 1, "it must define the function"));
    desk.write("mine/reference.cpp", "void scale(int, float, const float*, float*) { oops; }");
    EXPECT_TRUE(exits(desk.lab(verify), 2, "reference.cpp:1"));
    desk.write("mine/mistakes/no_guard.cu", "");
    EXPECT_TRUE(exits(desk.lab(verify), 2, "no_guard.cu needs a line"));
    fs::remove(desk / "mine/mistakes/no_guard.cu");
    EXPECT_TRUE(exits(desk.lab(verify), 2, "at least three"));
    desk.write("mine/hints.md", "Think harder.");
    EXPECT_TRUE(exits(desk.lab(verify), 2, "has no hints"));
    EXPECT_TRUE(exits(desk.lab({"new", "../up", "other"}), 2, "a letter"));
    desk.lab({"new", "stencil", "stencil"});
    EXPECT_TRUE(exits(desk.lab({"verify", "stencil"}), 2, "both a shipped lab and a folder"));
}

}  // namespace
}  // namespace primer::test
