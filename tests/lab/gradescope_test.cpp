// The autograder, unpacked as Gradescope unpacks it. tests/package/check also runs its setup.sh.
#include <unistd.h>

#include "desk.hpp"

namespace primer::test {
namespace {

TEST(Gradescope, GradesASubmissionFromItsZip) {
    const Desk desk;
    ASSERT_TRUE(exits(desk.lab({"gradescope", "saxpy", "-o", "saxpy.zip", "--seed", "7"}), 0));
    fs::create_directories(desk / "root/source");
    ASSERT_TRUE(
        exits(desk.run({"cmake", "-E", "tar", "xf", desk / "saxpy.zip"}, "root/source"), 0));
    EXPECT_EQ(access((desk / "root/source/setup.sh").c_str(), X_OK), 0);
    EXPECT_EQ(desk.run({"find", "root", "-name", "solution.cu"}).out, "");
    fs::copy(desk / "root/source/run_autograder", desk / "root");
    fs::create_directory_symlink(fs::path(PRIMER_BIN_DIR).parent_path(),
                                 desk / "root/source/build");

    desk.write("root/submission/notes.txt", "");
    ASSERT_TRUE(exits(desk.run({"root/run_autograder"}), 0));
    app::Json results = app::readJson(desk / "root/results/results.json");
    EXPECT_EQ(results["score"], 0);
    EXPECT_TRUE(has(results["output"], "only notes.txt"));

    desk.write("root/source/lab/lab.json",
               edited(desk.read("root/source/lab/lab.json"), R"("a long vector",)",
                      R"("a long vector", "hidden": true,)"));
    desk.write("root/submission/saxpy.cu", "#include \"own.cuh\"\n");
    desk.write("root/submission/own.cuh", saxpyFile("mistakes/rounds_down.cu"));
    ASSERT_TRUE(exits(desk.run({"root/run_autograder"}), 0));
    results = app::readJson(desk / "root/results/results.json");
    EXPECT_EQ(results["score"], 2);
    EXPECT_TRUE(has(results["output"], "--seed 7"));
    ASSERT_EQ(results["tests"].size(), 5U);
    app::Json whole = results["tests"][2];
    whole.erase("output");
    EXPECT_EQ(
        whole,
        app::Json::parse(
            R"({"name": "whole blocks", "score": 2, "max_score": 2, "status": "passed", "visibility": "visible"})"));
    EXPECT_EQ(results["tests"][3]["status"], "failed");
    EXPECT_TRUE(has(results["tests"][3]["output"], "The tail of `y` is missing"));
    EXPECT_TRUE(has(results["tests"][3]["output"], "Limit: the busiest thread"));
    EXPECT_EQ(results["tests"][4]["visibility"], "after_published");
    EXPECT_EQ(countOf(results.dump(), "a long vector"), 0U);

    desk.write("root/source/lab/lab.json", "{");
    EXPECT_TRUE(exits(desk.run({"root/run_autograder"}), 2));
    EXPECT_TRUE(has(app::readJson(desk / "root/results/results.json")["output"],
                    "lab.json: parse error at line 1"));
    fs::remove(desk / "root/source/build");
    EXPECT_TRUE(exits(desk.run({"root/run_autograder"}), 1));
    EXPECT_TRUE(
        has(app::readJson(desk / "root/results/results.json")["output"], "NOT been graded"));
}

TEST(Gradescope, ReplacesOnlyItsOwnEarlierOutput) {
    const Desk desk;
    writeQuickLab(desk);
    desk.write("work/saxpy.cu", saxpyFile());
    ASSERT_TRUE(
        exits(desk.run({"cmake", "-E", "tar", "cf", "class.zip", "--format=zip", "work"}), 0));
    for (const char* file : {"class.zip", "quick/lab.json", "work/saxpy.cu"}) {
        const std::string before = desk.read(file);
        EXPECT_TRUE(exits(desk.lab({"gradescope", "quick", "-o", file}), 2, "would overwrite"));
        EXPECT_TRUE(
            exits(desk.lab({"autograde", "quick", "work", "-o", file}), 2, "would overwrite"));
        EXPECT_EQ(desk.read(file), before);
    }
    fs::remove(desk / "work/saxpy.cu");
    for (int time = 0; time < 2; ++time) {
        EXPECT_TRUE(exits(desk.lab({"gradescope", "quick", "-o", "quick.zip"}), 0));
        EXPECT_TRUE(exits(desk.lab({"autograde", "quick", "work", "-o", "results.json"}), 0));
    }
}

TEST(Gradescope, RefusesALabThatDoesNotBuild) {
    const Desk desk;
    writeQuickLab(desk);
    desk.write("quick/reference.cpp", "oops");
    EXPECT_TRUE(exits(desk.lab({"gradescope", "quick", "-o", "quick.zip"}), 2, "reference.cpp:1"));
    EXPECT_FALSE(fs::exists(desk / "quick.zip"));
}

}  // namespace
}  // namespace primer::test
