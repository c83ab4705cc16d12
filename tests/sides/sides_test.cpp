// cpu-nvcc --check refuses what nvcc refuses about host and device code, and nothing else.
#include <sstream>

#include "app/files.hpp"
#include "app/text.hpp"
#include "support/installation.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

const std::string kFolder = PRIMER_SOURCE_DIR "/tests/sides/";

class Sides : public testing::Test {
protected:
    support::Outcome compile(Arguments arguments, const std::string& clang = "") const {
        arguments.insert(arguments.begin(), {"cpu-nvcc", "-c", "-Wno-cuda-arch"});
        support::Command command = commandFor(arguments);
        command.folder = folder.path();
        if (!clang.empty()) command.environment["PRIMER_CLANG"] = clang;
        return support::run(command);
    }

    support::ScratchFolder folder;
};

class SidesWithClang : public Sides {
protected:
    void SetUp() override { SKIP_WITHOUT_CLANG(); }

    void expectRefusedAtTheMarks(const std::string& name) const {
        const std::string file = kFolder + name + ".cu";
        const support::Outcome outcome = compile({"--check", file});
        EXPECT_EQ(outcome.code, 1);
        EXPECT_FALSE(std::filesystem::exists(folder / (name + ".o")));

        const std::string mark = "// REFUSED: ";
        const std::string source = app::readFile(file, 1 << 20);
        EXPECT_EQ(countOf(outcome.err, ": error: "), countOf(source, mark)) << outcome.err;
        std::istringstream lines(source);
        int number = 1;
        for (std::string line; std::getline(lines, line); ++number) {
            if (!app::contains(line, mark)) continue;
            const size_t start = outcome.err.find(file + ":" + std::to_string(number) + ": error");
            ASSERT_NE(start, std::string::npos) << line << "\n" << outcome.err;
            const size_t end = outcome.err.find('\n', outcome.err.find("Usual fix: ", start));
            EXPECT_TRUE(has(outcome.err.substr(start, end - start),
                            line.substr(line.find(mark) + mark.size())));
        }
    }
};

TEST_F(SidesWithClang, AcceptsWhatNvccAccepts) {
    for (const Arguments& arguments :
         {Arguments{"--check", kFolder + "accepted.cu", kFolder + "accepted_members.cu"},
          Arguments{"--check", kFolder + "accepted_relaxed.cu", "--expt-relaxed-constexpr"}}) {
        const support::Outcome outcome = compile(arguments);
        EXPECT_EQ(outcome.code, 0) << outcome.err;
        EXPECT_FALSE(app::contains(outcome.err, "is off")) << outcome.err;
    }
}

TEST_F(SidesWithClang, RefusesHostCodeOnTheDevice) {
    expectRefusedAtTheMarks("refused_on_device");
}

TEST_F(SidesWithClang, RefusesWrongCallsAndLaunches) {
    expectRefusedAtTheMarks("refused_on_host");
}

TEST_F(SidesWithClang, ReadsTheProgramsHeadersWithItsFlags) {
    std::filesystem::create_directory(folder / "my: include");
    app::writeFile(folder / "my: include/k.cuh",
                   "SIDE int f() { return 1; }\n__global__ void k() { f(); }\n");
    app::writeFile(folder / "a.cu", "#include <k.cuh>\n");
    const auto compileWith = [&](const std::string& side) {
        return compile({"--check", "-MD", "-I", "my: include", "-DSIDE=" + side, "a.cu"});
    };
    EXPECT_TRUE(has(compileWith("").err, "my: include/k.cuh:2: error: device code calls"));
    EXPECT_EQ(compileWith("__device__").code, 0);
    EXPECT_FALSE(app::contains(app::readFile(folder / "a.d", 1 << 20), "clang_prelude"));
}

TEST_F(Sides, SaysOnceThatTheCheckIsOffWithoutClang) {
    app::writeFile(folder / "a.cu", "void f() {}\n__global__ void k() { f(); }\n");
    app::writeFile(folder / "b.cu", "");
    const support::Outcome checked = compile({"--check", "a.cu", "b.cu"}, "no-such-clang");
    EXPECT_EQ(checked.code, 0);
    EXPECT_EQ(countOf(checked.err, "is off: clang is not installed"), 1U) << checked.err;
    EXPECT_TRUE(has(compile({"--check", "b.cu"}, "false").err, "cannot read b.cu"));
    EXPECT_EQ(compile({"b.cu"}, "no-such-clang").err, "");
}

}  // namespace
}  // namespace primer::test
