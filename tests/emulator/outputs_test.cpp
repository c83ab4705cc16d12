// A slip in the name of an output must cost neither a file nor the checker's report.
#include "student_program.hpp"

namespace primer::test {
namespace {

TEST(BuildOutputs, ReplaceNoSourceHeaderOrMakefile) {
    const StudentProgram program;
    const std::map<std::string, std::string> own{{"a.cu", "#include \"a.h\"\nint main() {}\n"},
                                                 {"a.h", "#pragma once\n"},
                                                 {"b.cu", "int b;\n"},
                                                 {"b.o", "notes\n"},
                                                 {"b.d", "import std.stdio;\n"},
                                                 {"a.out", "yesterday's results\n"},
                                                 {"Makefile", "all: a.cu\n\tnvcc a.cu\n"}};
    for (const auto& [name, text] : own) program.write(name, text);
    for (const Arguments& slip : std::vector<Arguments>{{"a.cu"},
                                                        {"a.cu", "-o", "b.cu"},
                                                        {"a.cu", "-o", "a.h"},
                                                        {"-c", "b.cu"},
                                                        {"-c", "a.cu", "-o", "b.cu"},
                                                        {"-c", "b.cu", "-o", "b.obj", "-MD"},
                                                        {"-c", "a.cu", "-MD", "-MF", "a.cu"},
                                                        {"a.cu", "-o", "a", "-MMD", "-MF", "a.h"},
                                                        {"-M", "a.cu", "-MF", "Makefile"},
                                                        {"-M", "a.cu", "-o", "Makefile"},
                                                        {"-E", "a.cu", "-o", "a.h"},
                                                        {"-lib", "a.cu", "-o", "b.cu"},
                                                        {"-dlink", "a.cu", "-o", "b.cu"}}) {
        const support::Outcome outcome = program.cpuNvcc(slip);
        EXPECT_EQ(outcome.code, 2) << testing::PrintToString(slip);
        EXPECT_TRUE(has(outcome.err, "would overwrite"));
    }
    for (const auto& [name, text] : own)
        EXPECT_EQ(app::readFile(program.folder() / name, 99), text);
}

TEST(BuildOutputs, ReplaceThoseOfAnEarlierBuild) {
    namespace fs = std::filesystem;
    const StudentProgram program;
    program.write("a.c", "int main(void) { return 7; }\n");
    for (int time = 0; time < 2; ++time) {
        program.build({"-c", "a.c", "-MD", "-MP"});
        program.build({"-M", "a.c", "-o", ".depend"});
        program.build({"-E", "a.c", "-o", "a.i"});
        program.build({"-lib", "a.o"});
    }
    program.write("a.out", "");
    fs::permissions(program.folder() / "a.out", fs::perms::owner_read | fs::perms::owner_write);
    for (int time = 0; time < 2; ++time) program.build({"a.a"});
    EXPECT_EQ(fs::status(program.folder() / "a.out").permissions(), fs::perms::owner_all);

    program.write("b.c", "int missing(void);\nint main(void) { return missing(); }\n");
    EXPECT_EQ(program.cpuNvcc({"b.c"}).code, 1);
    EXPECT_EQ(program.run().code, 7);
}

TEST(ProfilerOutputs, ReplaceOnlyTheirOwnKindAndHideNoFault) {
    const std::string source = R"(__global__ void spoil(int* p, int at) {
    p[at] = 1;
    p[2 * at] = 2;
}
int main(int argc, char**) {
    int* p;
    cudaMalloc(&p, 4);
    spoil<<<1, 1>>>(p, argc - 1);
    return cudaDeviceSynchronize() || cudaFree(p);
})";
    const StudentProgram program(source, {"--check", "--keep-going", "--profile"});
    const Environment usual{{"PRIMER_FAULTS_JSON", "faults.json"},
                            {"PRIMER_PROFILE_JSON", "profile.json"},
                            {"PRIMER_ACTIVITY_JSON", "activity.json"},
                            {"PRIMER_PROFILE_HTML", "page.html"}};
    for (int time = 0; time < 2; ++time) EXPECT_EQ(program.run({"./a.out"}, usual).code, 0);

    for (const auto& [variable, ownFile] : usual) {
        for (const std::string file :
             {"a.cu", "no/folder", "faults.json", "profile.json", "activity.json"}) {
            if (file == ownFile) continue;
            const support::Outcome outcome = program.run({"./a.out"}, {{variable, file}});
            EXPECT_EQ(outcome.code, 1) << variable << '=' << file;
            EXPECT_TRUE(has(outcome.err, variable + ": cannot write " + file));
        }
        const std::string said = program.run({"./a.out", "1"}, {{variable, "a.cu"}}).err;
        EXPECT_TRUE(has(said, "a.cu:2: error"));
        EXPECT_TRUE(has(said, "a.cu:3: error"));
        EXPECT_EQ(countOf(said, "cannot write a.cu"), 1U);
    }
    EXPECT_EQ(app::readFile(program.folder() / "a.cu", 999), source);
}

}  // namespace
}  // namespace primer::test
