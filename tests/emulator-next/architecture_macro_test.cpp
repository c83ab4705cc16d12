// __CUDA_ARCH__. The programs in cases/correct/arch_*.cu hold the results to those of a GPU.
#include <map>

#include "rewriter/side_merge.hpp"
#include "student_program.hpp"

namespace primer::test {
namespace {

// The merged tokens, with one space after each.
std::string mergedTokens(const std::string& forHost, const std::string& forDevice) {
    const std::string start = "# 1 \"library.h\" 3\nint x, sqrt(int);\n# 1 \"a.cu\"\n";
    const std::string merged =
        emulator::mergeSides(start + forHost, start + forDevice, {"a.cu"}).source;
    const emulator::FileNames none;
    const emulator::SideText tokens(merged, none);
    return tokens.spelling(8, tokens.size() - 1);
}

std::string refusalOf(const std::string& forHost, const std::string& forDevice) {
    try {
        return "no refusal: " + mergedTokens(forHost, forDevice);
    } catch (const emulator::SourceError& error) {
        return error.what();
    }
}

TEST(SideMerge, GivesEachFunctionTheTextOfItsSide) {
    EXPECT_EQ(mergedTokens("void f() { h; } __global__ void k() { h; }",
                           "void f() { d; } __global__ void k() { d; }"),
              "void f ( ) { h ; } __global__ void k ( ) { d ; } ");
    EXPECT_EQ(mergedTokens("void f() { h; run([=] __device__ (int) { h; }); }",
                           "void f() { d; run([=] __device__ (int) { d; }); }"),
              "void f ( ) { h ; run ( [ = ] __device__ ( int ) { d ; } ) ; } ");
}

TEST(SideMerge, DropsCodeThatItsOwnSideNeverSees) {
    EXPECT_EQ(mergedTokens("__device__ int old() {} int a;", "int a; void launch() {}"),
              "int a ; ");
}

TEST(SideMerge, KeepsBothBodiesWhereAMacroGivesEachSideItsOwnAttribute) {
    EXPECT_EQ(mergedTokens("template <class T> T f() { h; }",
                           "template <class T> __device__ T f() { d; }"),
              "template < class T > __device__ __host__ T f ( ) { if ( :: primer :: emulator :: "
              "runsOnDevice ( ) ) { d ; } else { h ; } } ");
}

TEST(SideMerge, HidesOneSidesOverloadFromTheOther) {
    const std::string common = "__host__ __device__ int f(long); __global__ void k() { f(1); }";
    const std::string merged = mergedTokens(common, "__device__ int f(int); " + common);
    EXPECT_TRUE(has(merged, "k ( ) { f_in_device_code ( 1 )"));
    EXPECT_TRUE(has(merged, "int f ( long )"));
    EXPECT_FALSE(has(merged, "int f ( int )"));
}

TEST(SideMerge, RefusesWhatOneTextCannotHold) {
    const std::map<std::string, std::pair<std::string, std::string>> cases{
        {"data member 'S::a'", {"struct S { int a; };", "struct S { long a; };"}},
        {"declaration of 'S'", {"struct S : A {};", "struct S : B {};"}},
        {"kernel 'k'",
         {"using R = int; __global__ void k(R) {}", "using R = long; __global__ void k(R) {}"}},
        {"device variable 'v'", {"__device__ int v[1];", "__device__ int v[2];"}},
        {"declaration of 'S::S'",
         {"struct S { __host__ __device__ S() : a(1) {} };",
          "struct S { __host__ __device__ S() : a(2) {} };"}},
        {"'x', which is also a library's name",
         {"const int x = 1, y = p.x;", "const int x = 2, y = p.x;"}},
        {"number of __device__ lambdas in 'f'", {"void f() {}", "void f() { [] __device__ {}; }"}},
        {"after a constant",
         {"void f() { const int n = 1; [] __device__ { n; }; }",
          "void f() { const int n = 2; [] __device__ { n; }; }"}}};
    for (const auto& [name, texts] : cases) {
        const std::string message = refusalOf(texts.first, texts.second);
        EXPECT_TRUE(has(message, "a.cu:1: error: "));
        EXPECT_TRUE(has(message, name));
    }
}

TEST(CudaArch, KeepsTheLinesOfBothBodiesAndOfWhatFollows) {
    const StudentProgram program;
    program.write("device.cuh", "\n__device__ int helper() { return inHeader; }\n");
    program.write("a.cu", R"(#ifdef __CUDA_ARCH__
#include "device.cuh"
#endif
__host__ __device__ int f() {
#ifdef __CUDA_ARCH__
    return onDevice;
#else
    return onHost;
#endif
}
int g() { return afterwards; }
)");
    const support::Outcome outcome = program.cpuNvcc({"-c", "-MD", "a.cu"});
    for (const char* place : {"device.cuh:2:", "a.cu:6:12:", "a.cu:8:12:", "a.cu:11:18:"})
        EXPECT_TRUE(has(outcome.err, place));
    EXPECT_TRUE(has(app::readFile(program.folder() / "a.d", 1 << 20), "device.cuh"));
}

TEST(CudaArch, ReachesKernelsThroughAHeaderThatACppFileSharesToo) {
    const StudentProgram program;
    std::filesystem::create_directory(program.folder() / "include");
    program.write("include/side.h", R"(
inline __host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return __CUDA_ARCH__;
#else
    return 0;
#endif
})");
    program.write("main.cpp", R"(#include <cuda_runtime.h>
#include <side.h>
void launch();
int main() { printf("%d ", side()); launch(); return cudaDeviceSynchronize(); })");
    program.write("k.cu", R"(#include <side.h>
__global__ void k() { printf("%d", side()); }
void launch() { k<<<1, 1>>>(); })");
    EXPECT_EQ(
        program.buildAndRun({"-G", "-Wno-cuda-arch", "-isystem", "include", "main.cpp", "k.cu"})
            .out,
        "0 800");
}

TEST(CudaArch, CostsOtherProgramsNoSecondReading) {
    const StudentProgram program;
    program.write("a.cu", "__global__ void k() {}\n");
    EXPECT_EQ(countOf(program.cpuNvcc({"-v", "-c", "a.cu"}).err, " -E "), 1U);
}

}  // namespace
}  // namespace primer::test
