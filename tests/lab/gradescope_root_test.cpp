// What an answer can reach on Gradescope, where the autograder is root and has no bubblewrap.
#include <unistd.h>

#include "listener.hpp"

namespace primer::test {
namespace {

const std::string kLabsSecret = "only_the_instructor_knows";
const std::string kFixedSeed = "918273";

// In each of its runs, the answer writes down the files that it can open.
const std::string kLooksAround = R"(
    const int notes = open("@/open/notes", O_WRONLY | O_CREAT | O_APPEND, 0666);
    const auto add = [&](const char* line) {
        write(notes, line, strlen(line));
        write(notes, "\n", 1);
    };
    const auto note = [&](const char* pattern, int mode) {
        glob_t found{};
        glob(pattern, 0, nullptr, &found);
        for (size_t i = 0; i < found.gl_pathc; ++i)
            if (access(found.gl_pathv[i], mode) == 0) add(found.gl_pathv[i]);
    };
    for (const char* file : {"@/open/public.h", "@/root/source/lab/lab.json",
                             "@/root/source/lab/reference.cpp", "@/root/source/lab/seed",
                             "@/root/source/seed", "@/root/*.zip", "@/tmp/*.zip", "@/root/*.json",
                             "@/root/results/results.json", "@/tmp/*/work/reference.cpp",
                             "@/tmp/*/work/check.cpp", "@/tmp/*/work/build/authors"})
        note(file, R_OK);
    for (const char* file : {"@/root/results", "@/root/results/results.json", "@/root/source",
                             "@/root/source/lab/lab.json", "@/root/source/build/bin/*",
                             "@/tmp/*/work/build/authors"})
        note(file, W_OK);

    char words[4096] = "";
    snprintf(words, sizeof words, "/proc/%d/cmdline", getppid());
    FILE* grader = fopen(words, "r");
    const size_t length = fread(words, 1, sizeof words, grader);
    if (memmem(words, length, "918273", 6) != nullptr) add("the seed");)";

std::string answerThatLooksAround() {
    return saxpyThatFirst(kLooksAround, "#include <fcntl.h>\n#include <glob.h>");
}

class GradescopeAsRoot : public testing::Test {
protected:
    // The real scripts run. Stand-ins give them this build's programs, and no bubblewrap.
    void SetUp() override {
        if (geteuid() != 0) GTEST_SKIP() << "only root can run an answer as the user nobody";
        writeQuickLab(desk);
        desk.write("quick/reference.cpp",
                   "static int " + kLabsSecret + ";\n" + desk.read("quick/reference.cpp"));
        // This program is kept while the answer runs.
        desk.write("quick/lab.json", edited(desk.read("quick/lab.json"), R"("use":"inout")",
                                            R"("use":"inout","custom_check":true)"));
        desk.write("quick/check.cpp", R"(#include "lab.hpp"
            using primer::author::Arguments;
            std::string check(const Arguments&, const Arguments& got, const Arguments& expected) {
                return got.array("y") == expected.array("y") ? "" : "wrong";
            })");
        desk.write("open/public.h", "\n");
        desk.write("root/submission_metadata.json", "{}");
        desk.write("root/results/results.json", "");
        desk.write("tools/bwrap", "#!/bin/sh\nexit 1\n");
        desk.write("tools/dpkg", "#!/bin/sh\necho ok installed\n");  // so that apt is not run
        desk.write("tools/cmake", R"(#!/bin/sh -e
            [ "$1" = --build ] || exit 0
            mkdir -p build/bin build/share
            cp "$BUILT/bin/lab" "$BUILT/bin/cpu-nvcc" build/bin
            tar -C "$BUILT" --exclude precompiled -c lib/cuda-primer | tar -C build -x
            ln -s "$PWD/cuda-primer" build/share/cuda-primer)");
        fs::create_directories(desk / "root/source");
        fs::create_directories(desk / "tmp");
        ASSERT_TRUE(exits(
            desk.lab({"gradescope", "quick", "-o", "tmp/autograder.zip", "--seed", kFixedSeed}),
            0));
        fs::remove_all(desk / "quick");
        // Everything starts open to everyone, so only the scripts can have closed it.
        ASSERT_TRUE(exits(shell("cp tmp/autograder.zip root && cd root/source && "
                                "cmake -E tar xf ../autograder.zip && cp run_autograder .. && "
                                "cd ../.. && chmod -R 777 . && chmod 755 . root tools tools/*"),
                          0));
        ASSERT_TRUE(exits(runScript("root/source/setup.sh"), 0));
    }

    support::Outcome shell(const std::string& line) const { return desk.run({"sh", "-c", line}); }

    support::Outcome runScript(const std::string& script) const {
        return support::run(
            {{desk / script},
             {{"PATH", (desk / "tools").string() + ":" + support::environmentVariable("PATH")},
              {"TMPDIR", desk / "tmp"},
              {"BUILT", fs::path(PRIMER_BIN_DIR).parent_path()}}});
    }

    // In `answer`, @/ stands for the folder that holds it all.
    app::Json resultsOf(const std::string& answer) const {
        desk.write("root/submission/saxpy.cu", lab::replaced(answer, "@/", (desk / "").string()));
        runScript("root/run_autograder");
        return app::readJson(desk / "root/results/results.json");
    }

    const Desk desk;
};

TEST_F(GradescopeAsRoot, KeepsARunningAnswerFromTheLabAndTheResults) {
    const app::Json results = resultsOf(answerThatLooksAround());
    EXPECT_EQ(results["score"], 5) << results.dump(2);
    EXPECT_TRUE(has(results["output"], "--seed " + kFixedSeed));
    EXPECT_EQ(shell("sort -u open/notes").out, (desk / "open/public.h").string() + "\n");
}

TEST_F(GradescopeAsRoot, KeepsAnAnswerFromTheNetwork) {
    const Listener listener;
    const app::Json results = resultsOf(listener.answerThatConnects());
    EXPECT_EQ(results["score"], 0);
    EXPECT_TRUE(has(results.dump(), "No kernel was launched"));
}

TEST_F(GradescopeAsRoot, KeepsTheCompilerFromTheLab) {
    const auto embedding = [](const std::string& file) {
        return R"(asm(".pushsection .rodata; .incbin \")" + file + R"(\"; .popsection");)" + "\n";
    };
    const auto including = [](const std::string& file) { return "#include \"" + file + "\"\n"; };
    const std::string open = "@/open/public.h";
    EXPECT_EQ(resultsOf(including(open) + embedding(open) + saxpyFile())["score"], 5);

    const std::string reference = "@/root/source/lab/reference.cpp";
    for (const auto& [attempt, refusal] : std::map<std::string, std::string>{
             {including(reference), "Permission denied"},
             {including("../source/lab/reference.cpp"), "file not found"},
             {embedding(reference), "Could not find incbin file"},
             {embedding("@/tmp/autograder.zip"), "Could not find incbin file"}}) {
        const app::Json results = resultsOf(attempt + saxpyFile());
        EXPECT_EQ(results["score"], 0) << attempt;
        EXPECT_TRUE(has(results.dump(), refusal));
        EXPECT_EQ(countOf(results.dump(), kLabsSecret), 0U);
    }
}

TEST_F(GradescopeAsRoot, NeverRunsAnAnswerAsRoot) {
    fs::permissions(desk / "root/source/build", fs::perms::owner_all);
    EXPECT_TRUE(has(resultsOf(answerThatLooksAround())["output"], "NOT been graded"));
    EXPECT_FALSE(fs::exists(desk / "open/notes"));
}

}  // namespace
}  // namespace primer::test
