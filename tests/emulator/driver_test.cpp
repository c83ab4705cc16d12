#include <map>
#include <sstream>

#include "app/text.hpp"
#include "student_program.hpp"

namespace primer::test {
namespace {

TEST(CpuNvcc, BuildsACourseProjectThroughMake) {
    const StudentProgram project;
    std::filesystem::create_directory(project.folder() / "my include");
    project.write("my include/launch.cuh",
                  "\xef\xbb\xbf#pragma once\r\n#define RUN(k) k << <1, N >> > ()\r\n");
    project.write("kernel.cu",
                  "#include \"launch.cuh\"\n__global__ void k() { printf(\"%d\", threadIdx.x); "
                  "}\nvoid go() { RUN(k); }\n");
    project.write("main.cpp",
                  "#include <cuda_runtime.h>\nvoid go();\nint main() { go(); return "
                  "cudaDeviceSynchronize(); }\n");
    project.write(
        "Makefile",
        "FLAGS = -O3 -g -G -std=c++11 -arch=sm_60 -gencode arch=compute_70,code=sm_70 -lineinfo "
        "-Xcompiler -Wall,-Werror -I'my include' -I/usr/local/cuda/include -DN=3\n"
        "app: kernel.o main.cpp\n\t$(NVCC) $(FLAGS) $^ -o $@ -L/usr/local/cuda/lib64 -lcudart -lm\n"
        "kernel.o: kernel.cu\n\t$(NVCC) $(FLAGS) -c $<\n");
    const support::Outcome made =
        support::run({{"make", "NVCC='" PRIMER_BIN_DIR "/cpu-nvcc'"}, {}, project.folder().path()});
    ASSERT_TRUE(made.succeeded()) << made.err;
    EXPECT_EQ(project.run({"./app"}).out, "012");
}

TEST(CpuNvcc, PointsAtTheStudentsLineAfterALaunchOfSeveralLines) {
    const StudentProgram program;
    program.write("lab.cu",
                  "__global__ void k(int) {}\nint main() {\n  k<<<1,\n 2>>>(\n3);\n  oops;\n}\n");
    const support::Outcome outcome = program.cpuNvcc({"lab.cu"});
    EXPECT_EQ(outcome.code, 1);
    EXPECT_TRUE(has(outcome.err, "lab.cu:6:"));
}

TEST(CpuNvcc, RefusesByNameAndLineWhatCouldNotRun) {
    const std::map<std::string, std::string> sources{
        {"frobnicate", "__global__ void k() { asm volatile(\"frobnicate.sync;\"); }"},
        {"cp.async.wait_all needs -arch=sm_80",
         "__global__ void k() { asm volatile(\"cp.async.wait_all;\"); }"},
        {"`f(int)`, which this file does not define",
         "__device__ int f(int); int f(int) { return 1; } __global__ void k() { f(1); }"},
        {"texture references", "texture<float, 1> t;"},
        {"dynamic parallelism", "__global__ void k() { k<<<1, 1>>>(); }"},
        {"65536 bytes of static shared memory",
         "__noinline__ __device__ int f(int i) { __shared__ int a[8192]; return ++a[i]; } "
         "__global__ void k(int* p) { __shared__ int b[8192]; *p = f(*p) + ++b[*p]; }"},
        {"64 KiB", "__constant__ int a[9000], b[9000]; __global__ void k(int* p) { *p = a[*p]; }"}};
    for (const auto& [words, source] : sources) {
        const StudentProgram program;
        program.write("a.cu", "\n" + source + "\n");
        const support::Outcome outcome = program.cpuNvcc({"-arch=sm_75", "-c", "a.cu"});
        EXPECT_EQ(outcome.code, 1) << words;
        EXPECT_TRUE(has(outcome.err, words));
        EXPECT_TRUE(has(outcome.err, "a.cu:2:"));
        EXPECT_FALSE(std::filesystem::exists(program.folder() / "a.o"));
    }
}

TEST(CpuNvcc, NamesAFunctionOfCudaThatItLacks) {
    const StudentProgram program;
    for (const char* file : {"a.cu", "a.cpp"}) {
        program.write(file, "#include <cublas_v2.h>\nvoid f() { cublasStrsm(nullptr); }\n");
        EXPECT_TRUE(has(program.cpuNvcc({"-c", file}).err, "does not support cublasStrsm.\n"));
    }
    program.write("a.cu", "void f() { current(); }\n");
    EXPECT_FALSE(has(program.cpuNvcc({"-c", "a.cu"}).err, "does not support"));
}

TEST(CpuNvcc, RemovesThePrecompiledHeadersThatWereUnusedForLongest) {
    namespace fs = std::filesystem;
    const StudentProgram program;
    const fs::path folder = program.folder() / "own.h.precompiled";
    fs::create_directory(folder);
    auto time = fs::file_time_type::clock::now();
    for (const std::string name : {"newer", "older"}) {
        program.write("own.h.precompiled/" + name, "");
        fs::resize_file(folder / name, 300'000'000);
        fs::last_write_time(folder / name, time -= std::chrono::hours(1));
    }
    program.write("own.h", "");
    program.write("a.cu", "");
    program.build({"--precompile", "own.h", "-c", "a.cu"});
    EXPECT_TRUE(fs::exists(folder / "newer"));
    EXPECT_FALSE(fs::exists(folder / "older"));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 3);
}

TEST(CpuNvcc, RefusesAStructThatWouldHaveTwoLayouts) {
    const StudentProgram program;
    const std::string wide =
        "struct Wide { long double x; int y; };\nstatic_assert(sizeof(threadIdx) == 12, \"\");\n";
    program.write("host.cu", wide + "int f(Wide* w) { return w->y; }\n");
    program.write("device.cu", wide + "__global__ void k(Wide* w) { w->y = 1; }\n");
    EXPECT_TRUE(program.cpuNvcc({"-c", "host.cu"}).succeeded());
    EXPECT_TRUE(has(program.cpuNvcc({"-c", "device.cu"}).err, "a long double in a struct"));
}

TEST(CpuNvcc, LinksDeviceCodeOfSeveralFilesAndNamesWhatIsMissing) {
    const StudentProgram program;
    program.write("helper.cu",
                  "__device__ int base;\nstruct Sum { __device__ Sum(int); int value; };\n"
                  "__device__ Sum::Sum(int x) : value(base + x) {}\n"
                  "__device__ int add(int x) { return Sum(x).value; }\n");
    program.write("main.cu", R"(extern __device__ int base;
__device__ int add(int x);
static __device__ int own;
__global__ void k() { printf("%d", add(own)); }
static __global__ void hidden() { printf(" %d", own); }
int main() {
    const int values[] = {40, 2};
    cudaMemcpyToSymbol(base, values, sizeof(int));
    cudaMemcpyToSymbol(own, values + 1, sizeof(int));
    k<<<1, 1>>>();
    hidden<<<1, 1>>>();
    return cudaDeviceSynchronize();
})");
    program.build({"-dc", "main.cu", "helper.cu"});
    program.build({"-lib", "helper.o"});
    EXPECT_EQ(program.buildAndRun({"main.o", "a.a"}).out, "42 2");

    const support::Outcome alone = program.cpuNvcc({"main.o"});
    EXPECT_TRUE(has(alone.err, "(main.cu:4+"));
    EXPECT_TRUE(has(alone.err, "__device__ add(int)"));
}

TEST(CpuNvcc, GivesLinkedFilesOneCopyOfAnInlineVariable) {
    const StudentProgram program;
    program.write("count.cuh", R"(inline __device__ int& calls() { static int count; return count; }
inline __device__ int total;
template <typename T> __constant__ T step;
static __global__ void count() { printf("%d:%d ", ++calls(), total += step<int>); })");
    program.write("a.cu", "#include \"count.cuh\"\nvoid other() { count<<<1, 1>>>(); }\n");
    program.write("b.cu", R"(#include "count.cuh"
void other();
int main() {
    const int ten = 10;
    cudaMemcpyToSymbol(step<int>, &ten, sizeof(ten));
    other();
    count<<<1, 1>>>();
    other();
    return cudaDeviceSynchronize();
})");
    program.build({"-dc", "a.cu", "b.cu"});
    EXPECT_EQ(program.buildAndRun({"a.o", "b.o"}).out, "1:10 2:20 3:30 ");
    EXPECT_EQ(program.buildAndRun({"b.o", "a.o"}).out, "1:10 2:20 3:30 ");
}

TEST(CpuNvcc, SaysHowToGetClang) {
    const StudentProgram program;
    program.write("a.cu", "");
    for (const char* clang : {"no-such-clang", "/bin/true"}) {
        const support::Outcome outcome =
            program.run({PRIMER_BIN_DIR "/cpu-nvcc", "-c", "a.cu"}, {{"PRIMER_CLANG", clang}});
        EXPECT_EQ(outcome.code, 1);
        EXPECT_TRUE(has(outcome.err, "needs clang 19 or newer"));
    }
}

TEST(CpuNvcc, GivesMacrosToItsHeadersAndToleratesFlagsForGcc) {
    const std::string source =
        R"(__global__ void k() { assert(false); printf("%d %ld", N, __cplusplus); }
int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); })";
    EXPECT_EQ(runSource(source, {"-DNDEBUG", "-Xcompiler",
                                 "-D N=3,-fno-gnu-unique,-Wlogical-op,-std=c++14"})
                  .out,
              "3 201703");
}

TEST(CpuNvcc, CompilesCpp20) {
    const std::string source = R"(#include <string>
template <typename T> requires(sizeof(T) == 4) __global__ void k(T x) { printf("%d", std::move(x)); }
int main() { k<<<1, 1>>>(std::stoi("20")); return cudaDeviceSynchronize(); })";
    EXPECT_EQ(runSource(source, {"-std=c++20"}).out, "20");
}

TEST(CpuNvcc, BuildsAZeroedUnionAndHasTheHostsFloatOverloads) {
    const std::string source = R"(union Word { double wide; char bytes[12]; };
__device__ __noinline__ int last(Word word) { return word.bytes[7]; }
__global__ void k() { Word word{}; printf("%d", last(word)); }
int main() {
    static_assert(sizeof(exp10(1.0f)) == 4 && sizeof(exp10(1)) == 8, "");
    k<<<1, 1>>>();
    return cudaDeviceSynchronize();
})";
    EXPECT_EQ(runSource(source).out, "0");
}

// nvcc does not optimise host code by default, so these work on a GPU.
TEST(CpuNvcc, KeepsHostCodeThatOverflowsOrPassesAnUnsetValue) {
    const std::string source = R"(void ignore(int*) {}
int main(int count, char**) {
    int* unset;
    ignore(unset);
    const int most = INT_MAX - 1 + count;
    printf("%d", most + 1 > most);
})";
    EXPECT_EQ(runSource(source).out, "0");
}

TEST(CpuNvcc, FusesNothingWithTheFlagsThatStopNvcc) {
    const std::string source = R"(__global__ void show(float x) { printf("%a", x * x - 1); }
int main() {
    show<<<1, 1>>>(1 + 1.0f / 8192);
    cudaDeviceSynchronize();
})";
    EXPECT_EQ(runSource(source).out, "0x1.0004p-12");
    for (const char* flag : {"-G", "--fmad=false"})
        EXPECT_EQ(runSource(source, {flag}).out, "0x1p-12");
}

TEST(CpuNvcc, WarnsOnlyWhereTheOrderOfArgumentsDecidesRandomNumbers) {
    const std::string source = R"(#include <random>
#include <vector>
#define UNIT (rand() / float(RAND_MAX))
struct Point { Point(float, float) {} };
float between(float low, float high) { return low + (high - low) * drand48(); }
int seeded(int seed) { std::mt19937 own(seed); return own(); }
void fill(std::vector<Point>& points, std::mt19937& engine, std::normal_distribution<float>& normal) {
    make_int2(rand() % 9, rand() % 9);  // warned
    points.push_back(Point(UNIT, 2 * UNIT));  // warned
    points.emplace_back(normal(engine), normal(engine));  // warned
    make_float2(fmaxf(0, between(-1, 1)),
                between(0, 2));  // warned
    int x = rand(), y = rand();
    for (int i = rand(), end = rand(); i < end; ++i) x += y;
    points.push_back({UNIT, UNIT});
    points.push_back(Point{UNIT, UNIT});
    make_int2(rand() + max(1, rand()), 0);
    make_int2(max(rand(), 1) - min(2, rand()), 0);
    make_int2(seeded(1), seeded(2));
})";
    const StudentProgram program;
    program.write("a.cu", source);
    const std::string messages = program.cpuNvcc({"-c", "a.cu"}).err;
    std::istringstream lines(source);
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        const std::string warning = "a.cu:" + std::to_string(++number) + ": warning: two arguments";
        EXPECT_EQ(app::contains(messages, warning), app::contains(line, "// warned")) << line;
    }
}

TEST(CpuNvcc, TakesNvccsListsAndDefinesItsMacros) {
    const StudentProgram program;
    for (const char* folder : {"one", "t wo"})
        std::filesystem::create_directory(program.folder() / folder);
    program.write("one/first.h", "");
    program.write("t wo/second.h", "");
    program.write("flags.txt", "\"-Ione,t wo\"\n-DN=1,M=2\n");
    program.write("a.cu",
                  "#include <first.h>\n#include <second.h>\n"
                  "N M TEXT PAIR HOST __NVCC__ __CUDACC_VER_MAJOR__ __CUDA_ARCH__\n");
    const support::Outcome outcome =
        program.cpuNvcc({"-E", "--options-file", "flags.txt", "-DTEXT=\"a,b\",PAIR=(3\\,4)",
                         "-Xcompiler", "-P,-DHOST=5", "-t", "0", "-m64", "-O", "3",
                         "-expt-extended-lambda", "-rdc=true", "a.cu"});
    EXPECT_EQ(lastLine(outcome.out), "1 2 \"a,b\" (3,4) 5 1 13 800") << outcome.err;
}

TEST(CpuNvcc, BuildsAndLinksAStaticLibraryWithACCompiler) {
    const StudentProgram program;
    std::filesystem::create_directory(program.folder() / "out");
    program.write("a.cu", "int main(int, char** words) { puts(words[2]); delete new int; }\n");
    program.build({"-ccbin", "gcc", "-c", "-odir", "out", "a.cu"});
    program.build({"-lib", "out/a.o", "-o", "out/libmine.a"});
    const support::Outcome outcome =
        program.cpuNvcc({"-ccbin", "gcc", "out/libmine.a", "-lcublas,curand_static", "-lnvToolsExt",
                         "-run", "-run-args", "one,two"});
    EXPECT_EQ(outcome.out, "two\n") << outcome.err;
}

TEST(CpuNvcc, ItsOwnHeadersGiveNoWarning) {
    std::string source;
    for (const auto& entry :
         std::filesystem::directory_iterator(PRIMER_SOURCE_DIR "/tools/emulator/include")) {
        const std::filesystem::path name = entry.path().filename();
        if (name.extension() == ".h") source += "#include <" + name.string() + ">\n";
    }
    ASSERT_TRUE(has(source, "cuda_fp16.h"));
    const StudentProgram program;
    program.write("a.cu", source);
    EXPECT_EQ(program.cpuNvcc({"-Xcompiler", "-Wall,-Wextra", "-c", "a.cu"}).err, "");
}

TEST(CpuNvcc, OnlyWarnsOfADeprecatedCallUnderWerror) {
    const StudentProgram program;
    program.write("a.cu", "__attribute__((deprecated)) void old();\nvoid f() { old(); }\n");
    const support::Outcome outcome = program.cpuNvcc({"-Xcompiler", "-Werror", "-c", "a.cu"});
    EXPECT_EQ(outcome.code, 0);
    EXPECT_TRUE(has(outcome.err, "deprecated"));
}

TEST(CpuNvcc, RefusesBadCommandLinesAndKeepsTheSource) {
    EXPECT_TRUE(refuses({"cpu-nvcc"}, 2, "no input files"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "gone.cu"}, 2, "no file gone.cu"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "--chekc"}, 2, "unknown option '--chekc'"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "--keep-going"}, 2, "needs --check"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-o"}, 2, "needs a value"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-lm,cufft"}, 2, "library cufft"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-arch=80"}, 2, "not an architecture"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "--fmad=no"}, 2, "true or false"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-march=native"}, 2, "unknown option '-march=native'"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-m32"}, 2, "64 bits"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-shared", "-run"}, 2, "cannot run a shared library"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-optf", "gone"}, 2, "cannot read the options file gone"));
    const StudentProgram program;
    program.write("a.cu", "int main() {}");
    EXPECT_TRUE(has(program.cpuNvcc({"a.cu", "-o", "./a.cu"}).err, "would overwrite"));
}

}  // namespace
}  // namespace primer::test
