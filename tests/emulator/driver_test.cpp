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
        {"Thrust", "#include <thrust/device_vector.h>"},
        {"tensor cores", "#include <mma.h>"},
        {"textures", "cudaTextureObject_t image;"},
        {"inline PTX", "__device__ void f() { asm volatile(\"membar.gl;\"); }"},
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

TEST(CpuNvcc, WarnsThatItHasNoCudaArch) {
    const StudentProgram program;
    program.write("a.cu", "\n#ifdef __CUDA_ARCH__\n#endif\n");
    EXPECT_TRUE(has(program.cpuNvcc({"-c", "a.cu"}).err, "a.cu:2: warning"));
}

TEST(CpuNvcc, RefusesBadCommandLinesAndKeepsTheSource) {
    EXPECT_TRUE(refuses({"cpu-nvcc"}, 2, "no input files"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "gone.cu"}, 2, "no file gone.cu"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "--chekc"}, 2, "unknown option '--chekc'"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "--keep-going"}, 2, "needs --check"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-o"}, 2, "needs a value"));
    EXPECT_TRUE(refuses({"cpu-nvcc", "-lcublas"}, 2, "library cublas"));
    const StudentProgram program;
    program.write("a.cu", "int main() {}");
    EXPECT_TRUE(has(program.cpuNvcc({"a.cu", "-o", "./a.cu"}).err, "would overwrite"));
}

}  // namespace
}  // namespace primer::test
