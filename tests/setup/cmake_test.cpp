// Which nvcc the build chooses, and that the tools choose the same one.
#include "fake_machine.hpp"
#include "support/nvcc_search.hpp"

namespace primer::test {
namespace {

class ChoiceOfNvcc : public FakeMachine {
protected:
    ChoiceOfNvcc() {
        writeNvcc("on path", 75);
        setVariable("PATH", pathOf("on path/bin"));
    }

    static std::string configure(Arguments definitions = {}) {
        definitions.insert(definitions.begin(), PRIMER_CMAKE);
        definitions.insert(definitions.end(),
                           {"-P", PRIMER_SOURCE_DIR "/tests/setup/configure_cuda.cmake"});
        const support::Outcome outcome = support::run({definitions});
        return outcome.out + outcome.err;
    }

    void expectBuildAndToolsUse(const std::string& toolkit) const {
        const std::string nvcc = pathOf(toolkit + "/bin/nvcc");
        EXPECT_TRUE(has(configure(), "<" + nvcc + ">"));
        EXPECT_EQ(support::findNvccs().at(0).program, nvcc);
    }
};

TEST_F(ChoiceOfNvcc, FollowsOneOrderOfPlaces) {
    setVariable("PATH", pathOf("nothing"));
    for (const std::string variable : {"CUDA_HOME", "CUDA_PATH", "PATH", "CUDAToolkit_ROOT"}) {
        writeNvcc(variable, 80);
        setVariable(variable, pathOf(variable == "PATH" ? "PATH/bin" : variable));
        expectBuildAndToolsUse(variable);
    }
    setVariable("CUDACXX", writeNvcc("with space", 80));
    expectBuildAndToolsUse("with space");
}

TEST_F(ChoiceOfNvcc, IgnoresAnEmptyCudacxx) {
    for (const char* empty : {"", " "}) {
        setVariable("CUDACXX", empty);
        expectBuildAndToolsUse("on path");
    }
}

TEST_F(ChoiceOfNvcc, PassesTheFlagsInCudacxxOn) {
    const std::string nvcc =
        writeScript("new g++/bin/nvcc",
                    "[ \"$1 $2\" = '-ccbin g++-12' ] && echo sm_86 || "
                    "echo 'unsupported GNU version! gcc versions later than 12' >&2");
    setVariable("CUDACXX", "\"" + nvcc + "\" -ccbin g++-12");
    expectBuildAndToolsUse("new g++");
    EXPECT_TRUE(has(configure(), "architectures: 86\n"));
    EXPECT_EQ(support::findNvccs().at(0).flags, (Arguments{"-ccbin", "g++-12"}));

    // This is what the cache holds when the folder is configured again.
    setVariable("CUDACXX", std::nullopt);
    EXPECT_TRUE(has(
        configure({"-DCMAKE_CUDA_COMPILER=" + nvcc, "-DCMAKE_CUDA_COMPILER_ARG1= -ccbin g++-12"}),
        "architectures: 86\n"));
}

TEST_F(ChoiceOfNvcc, LooksForABareNameInCudacxxOnPath) {
    setVariable("CUDACXX", "nvcc -allow-unsupported-compiler");
    expectBuildAndToolsUse("on path");
}

TEST_F(ChoiceOfNvcc, DoesNotReplaceACudacxxThatIsMissing) {
    setVariable("CUDACXX", "/gone/nvcc -O2");
    EXPECT_TRUE(has(configure(), "that you named was not found"));
    EXPECT_EQ(support::findNvccs().at(0).program, "/gone/nvcc");
}

TEST_F(ChoiceOfNvcc, TakesTheArchitecturesFromVisualStudiosToolset) {
    const Arguments visualStudio{"-DCMAKE_GENERATOR=Visual Studio 17 2022",
                                 "-DTOOLSET_NVCC=" + writeNvcc("toolset", 120)};
    EXPECT_TRUE(has(configure(), "architectures: 75\n"));
    EXPECT_TRUE(has(configure(visualStudio), "architectures: 120\n"));
}

TEST_F(ChoiceOfNvcc, KeepsTheUsersArchitectures) {
    EXPECT_TRUE(has(configure({"-DCMAKE_CUDA_ARCHITECTURES=61"}), "architectures: 61\n"));
}

}  // namespace
}  // namespace primer::test
