// cpu-nvcc refuses what nvcc refuses about host and device code. Where it refuses more, it says so.
#include <regex>
#include <sstream>

#include "../emulator/student_program.hpp"
#include "app/text.hpp"

namespace primer::test {
namespace {

const std::string kFolder = PRIMER_SOURCE_DIR "/tests/sides/";

struct SidesWithClang : testing::Test {
    // A build stops after the first of its stages that finds errors. So the lines that it names are
    // emptied, and it is tried again.
    void expectRefusedAtTheMarks(const std::string& name) const {
        const std::regex mark("// (REFUSED|CLANG): (.*)");
        const std::regex error(R"(a\.cu:(\d+):(\d+:)? error)");
        std::istringstream source(app::readFile(kFolder + name, 1 << 20));
        Arguments lines;
        for (std::string line; std::getline(source, line);) lines.push_back(line);

        for (bool isRefused = true; isRefused;) {
            const Arguments tried = lines;
            // Without the marks, because clang shows the source's lines.
            program.write("a.cu", std::regex_replace(app::join(tried, "\n"), mark, ""));
            const support::Outcome outcome = program.cpuNvcc({"-c", "a.cu"});
            isRefused = !outcome.succeeded();
            SCOPED_TRACE(outcome.err);
            ASSERT_EQ(std::filesystem::exists(program.folder() / "a.o"), !isRefused);
            for (std::sregex_iterator found(outcome.err.begin(), outcome.err.end(), error), end;
                 found != end; ++found) {
                const size_t index = std::stoul(found->str(1)) - 1;
                std::smatch words;
                ASSERT_TRUE(std::regex_search(tried.at(index), words, mark)) << tried[index];
                EXPECT_TRUE(has(outcome.err, words[2]));
                lines[index].clear();
            }
            ASSERT_EQ(lines != tried, isRefused);
        }
        for (const std::string& line : lines) EXPECT_FALSE(std::regex_search(line, mark)) << line;
    }

    StudentProgram program;
};

TEST_F(SidesWithClang, AcceptsWhatNvccAccepts) {
    program.build({"-c", "--check", kFolder + "accepted.cu"});
    program.build({"-c", kFolder + "accepted_relaxed.cu", "--expt-relaxed-constexpr"});
    EXPECT_EQ(program.cpuNvcc({"-c", kFolder + "accepted_relaxed.cu"}).code, 1);
}

TEST_F(SidesWithClang, RefusesHostCodeOnTheDevice) {
    expectRefusedAtTheMarks("refused_on_device.cu");
}

TEST_F(SidesWithClang, RefusesWrongCallsAndLaunches) {
    expectRefusedAtTheMarks("refused_on_host.cu");
}

TEST_F(SidesWithClang, SaysWhatToWriteWhereOnlyClangRefuses) {
    expectRefusedAtTheMarks("refused_by_clang.cu");
}

TEST_F(SidesWithClang, RefusesAStructThatTheTwoSidesWouldLayOutDifferently) {
    program.write("a.cu",
                  "struct S { long double wide; int next; };\n"
                  "__global__ void k(S* s) { s->next = 1; }\n");
    EXPECT_TRUE(has(program.cpuNvcc({"-c", "a.cu"}).err, "a long double in a struct"));
}

TEST_F(SidesWithClang, RefusesANoBreakSpaceExceptInACommentOrAString) {
    program.write("a.cu", "const char* text = \"\u00a0\";  // \u00a0\n");
    EXPECT_EQ(program.cpuNvcc({"-c", "a.cu"}).code, 0);
    program.write("a.cu", "int\u00a0number;\n");
    const support::Outcome outcome = program.cpuNvcc({"-c", "a.cu"});
    EXPECT_EQ(outcome.code, 1);
    EXPECT_TRUE(has(outcome.err, "type it again"));
}

TEST_F(SidesWithClang, ReadsTheProgramsHeadersWithItsFlags) {
    std::filesystem::create_directory(program.folder() / "my: include");
    program.write("my: include/k.cuh",
                  "SIDE int f() { return 1; }\n__global__ void k() { f(); }\n");
    program.write("a.cu", "#include <k.cuh>\n");
    const auto compileWith = [&](const std::string& side) {
        return program.cpuNvcc({"-c", "-MD", "-I", "my: include", "-DSIDE=" + side, "a.cu"});
    };
    EXPECT_TRUE(has(compileWith("").err, "my: include/k.cuh:2:"));
    EXPECT_EQ(compileWith("__device__").code, 0);
}

}  // namespace
}  // namespace primer::test
