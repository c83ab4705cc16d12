#include <map>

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

TEST(CpuNvcc, NamesWhatItLacks) {
    const std::map<std::string, std::string> sources{
        {"CUB", "#include <cub/cub.cuh>"},
        {"wgmma", "__global__ void k() { asm volatile(\"wgmma.fence.sync.aligned;\"); }"},
        {"the driver API", "CUcontext context;"},
        {"clusters", "__global__ void __cluster_dims__(2, 1, 1) k() {}"},
        {"dynamic parallelism", "__global__ void k() { k<<<1, 1>>>(); }"},
        {"48 KiB", "__global__ void k() { __shared__ float a[8192]; __shared__ float b[8192]; }"}};
    for (const auto& [feature, source] : sources) {
        const StudentProgram program;
        program.write("a.cu", source + "\n");
        const support::Outcome outcome = program.cpuNvcc({"-c", "a.cu"});
        EXPECT_EQ(outcome.code, 1) << feature;
        EXPECT_TRUE(has(outcome.err, feature));
        EXPECT_TRUE(has(outcome.err, "a.cu:1"));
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

TEST(CpuNvcc, OnlyWarnsOfADeprecatedCallUnderWerror) {
    const StudentProgram program;
    program.write("a.cu", "__attribute__((deprecated)) void old();\nvoid f() { old(); }\n");
    const support::Outcome outcome = program.cpuNvcc({"-Xcompiler", "-Werror", "-c", "a.cu"});
    EXPECT_EQ(outcome.code, 0);
    EXPECT_TRUE(has(outcome.err, "deprecated"));
}

TEST(CpuNvcc, KeepsWhatAProgramUsesOfCmath) {
    const auto printing = [](const std::string& value) {
        return runSource("int main() { printf(\"%g\", " + value + "); }\n").out;
    };
    EXPECT_EQ(printing("std::legendre(2, 3.0)"), "13");
    EXPECT_EQ(printing("std::min(2.0, std::numeric_limits<double>::max())"), "2");
}

TEST(CpuNvcc, LendsAToolkitsThrustButNotItsNeighbours) {
    const StudentProgram program;
    for (const char* folder : {"cccl/thrust", "cccl/cub"})
        std::filesystem::create_directories(program.folder() / folder);
    program.write("cccl/thrust/lent.h", "#include <cub/neighbour.cuh>\n");
    program.write("cccl/cub/neighbour.cuh", "int neighbour();\n");
    program.write("a.cu", "#include <thrust/lent.h>\n#include <cub/neighbour.cuh>\n");
    const support::Outcome outcome =
        program.run({PRIMER_BIN_DIR "/cpu-nvcc", "-c", "a.cu"}, {{"PRIMER_THRUST_DIR", "cccl"}});
    EXPECT_TRUE(has(outcome.err, "a.cu:2: error: the emulator does not support <cub/neighbour"));
}

TEST(CpuNvcc, RefusesBadCommandLinesAndKeepsTheSource) {
    EXPECT_TRUE(refuses({"cpu-nvcc"}, 2, "no input files"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "gone.cu"}, 2, "no file gone.cu"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "--chekc"}, 2, "unknown option '--chekc'"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "--keep-going"}, 2, "needs --check"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-o"}, 2, "needs a value"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-lm,cufft"}, 2, "library cufft"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-m32"}, 2, "64 bits"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-shared"}, 2, "does not support -shared"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-optf", "gone"}, 2, "cannot read the options file gone"));
    const StudentProgram program;
    program.write("a.cu", "int main() {}");
    EXPECT_TRUE(has(program.cpuNvcc({"a.cu", "-o", "./a.cu"}).err, "would overwrite"));
}

}  // namespace
}  // namespace primer::test
