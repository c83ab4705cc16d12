// Plain gdb, on programs that were built with -G.
#include "student_program.hpp"
#include "support/installation.hpp"

namespace primer::test {
namespace {

constexpr const char* kProgramToDebug = R"(#include <cstdio>
struct Range { int low, high; };
__constant__ int offsets[2] = {100, 200};
__device__ int clamp(int value, Range range, int& calls) {
    calls += 1;
    return min(max(value, range.low), range.high);
}
__global__ void reverse(int* out, Range range) {
    __shared__ int tile[64];
    extern __shared__ float halves[];
    int i = threadIdx.x, calls = 0;
    int* mine = &tile[i];
    *mine = 1000 * blockIdx.x + i;
    halves[i] = i / 2.0f;
    __syncthreads();
    int sum = tile[63 - i];
    for (int k = 0; k < 2; ++k)
        sum += clamp(offsets[k], range, calls);

    out[64 * blockIdx.x + i] = sum;
}
int main(int count, char**) {
    int* out;
    cudaMallocManaged(&out, 128 * sizeof(int));
    reverse<<<2, 64, 256>>>(count > 1 ? nullptr : out, {120, 180});
    cudaDeviceSynchronize();
    printf("result %d\n", out[69]);
}
)";

class Gdb : public testing::Test {
protected:
    void SetUp() override {
        if (support::findOnPath("gdb").empty() &&
            support::environmentVariable("PRIMER_REQUIRE_GDB") != "1")
            GTEST_SKIP() << "gdb is not installed";
    }

    static std::string debug(const StudentProgram& program, const Arguments& commands) {
        Arguments command{"gdb", "-nx", "-batch", "a.out"};
        for (const std::string& each : commands) command.insert(command.end(), {"-ex", each});
        const support::Outcome outcome = program.run(command);
        return outcome.out + outcome.err;
    }

    static void expectInOrder(const std::string& text, const Arguments& parts) {
        size_t at = 0;
        for (const std::string& part : parts) {
            at = text.find(part, at);
            ASSERT_NE(at, std::string::npos) << "'" << part << "' is not next in:\n" << text;
            at += part.size();
        }
    }

    static constexpr const char* kInOneThread = " if threadIdx.x == 5 && blockIdx.x == 1";
};

TEST_F(Gdb, ShowsAndChangesOneThreadsVariables) {
    for (const Arguments& flags : {Arguments{"-G"}, Arguments{"-G", "--check"}}) {
        const StudentProgram program(kProgramToDebug, flags);
        EXPECT_EQ(program.run().out, "result 1358\n");
        expectInOrder(
            debug(program, {std::string("break a.cu:20") + kInOneThread, "run", "print sum",
                            "print range", "print tile[63]", "print mine[1]", "print halves[3]",
                            "print offsets", "print out[1]", "print blockDim", "print gridDim.x",
                            "set var sum = 7", "continue"}),
            {"Breakpoint 1, reverse (out=0x", "$1 = 1358", "$2 = {low = 120, high = 180}",
             "$3 = 1063", "$4 = 1006", "$5 = 1.5", "$6 = {100, 200}", "$7 = 362",
             "$8 = {x = 64, y = 1, z = 1}", "$9 = 2", "result 7\n", "exited normally"});
    }
}

TEST_F(Gdb, StaysInOneThreadThroughBarriersLoopsAndCalls) {
    const StudentProgram program(kProgramToDebug, {"-G"});
    expectInOrder(debug(program, {std::string("tbreak a.cu:14") + kInOneThread,
                                  "run",
                                  "next",
                                  "next",
                                  "next",
                                  "print sum",
                                  "next",
                                  "next",
                                  "next",
                                  "print k",
                                  "step",
                                  "print value",
                                  "print range.high",
                                  "next",
                                  "print calls",
                                  "backtrace",
                                  "finish",
                                  "print calls",
                                  "next",
                                  "next",
                                  "print threadIdx.x"}),
                  {"\n15\t",    "\n16\t",        "\n17\t",
                   "$1 = 1058", "\n18\t",        "\n17\t",
                   "\n18\t",    "$2 = 1",        "clamp (value=200, ",
                   "\n5\t",     "$3 = 200",      "$4 = 180",
                   "\n6\t",     ": 2\n",         "#0  clamp",
                   "#1  0x",    " in reverse (", "a.cu:18\n",
                   "$6 = 2",    "\n20\t",        "$7 = 5"});
}

TEST_F(Gdb, StopsAtAWildAccessWithNoChecker) {
    const StudentProgram program(kProgramToDebug, {"-G"});
    expectInOrder(debug(program, {"run wild", "print out"}),
                  {"SIGTRAP", "reverse (", "\n20\t", "$1 = (int *) 0x0"});
}

TEST_F(Gdb, StepsInTemplatesLambdasAndOtherFiles) {
    const StudentProgram program;
    program.write("a.cu", R"(__device__ int factorial(int n);
template <typename T> __global__ void apply(T scale) {
    auto scaled = [&](T x) {
        return x * scale;
    };
    scaled(factorial(threadIdx.x));
}
int main() { apply<<<1, 4>>>(2.5); cudaDeviceSynchronize(); }
)");
    program.write("b.cu", R"(__device__ int factorial(int n) {
    if (n <= 1)
        return 1;
    return n * factorial(n - 1);
}
)");
    program.build({"-G", "-rdc=true", "a.cu", "b.cu"});
    expectInOrder(
        debug(program, {"tbreak b.cu:3 if threadIdx.x == 3", "run", "backtrace",
                        "tbreak a.cu:4 if threadIdx.x == 3", "continue", "print x * scale"}),
        {"factorial (n=1)", "factorial (n=2)", "factorial (n=3)", "apply<double> (scale=2.5)",
         "$1 = 15"});
}

}  // namespace
}  // namespace primer::test
