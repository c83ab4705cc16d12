// The ways in which faults reach a person or a tool.
#include "student_program.hpp"

namespace primer::test {
namespace {

constexpr const char* kThreeFaults = R"(__global__ void warmUp(int* p) {
        p[threadIdx.x] += 1;
    }
    __global__ void fill(int* p) {
        const int place = threadIdx.x;
        p[place] = place;
    }
    int main() {
        int* p;
        cudaMalloc(&p, 8 * sizeof(int));
        for (int i = 0; i < 3; ++i) warmUp<<<1, 8>>>(p);
        for (int i = 0; i < 3; ++i) fill<<<1, 10>>>(p);
        cudaMemset(p, 0.5f, 4);
        cudaFree(p);
        cudaFree(p);
        printf("reached the end");
    })";

std::string listOf(const app::Json& faults) {
    std::string list;
    for (const app::Json& fault : faults) {
        for (const char* key : {"severity", "id", "file"})
            list += fault.at(key).get<std::string>() + " ";
        list += fault.at("line").dump() + "\n";
    }
    return list;
}

TEST(Reports, StopAtTheFirstFault) {
    const StudentProgram program(kThreeFaults, {"--check"});
    EXPECT_EQ(program.run().out, "");
    EXPECT_EQ(listOf(program.faults()), "error read-of-uninitialised-global-memory a.cu 2\n");
}

TEST(Reports, SayThatAnAtomicReadsWhatWasNeverSet) {
    const StudentProgram program(
        R"(__global__ void k(int* total) { atomicAdd(total, 1); }
        int main() { int* total; cudaMalloc(&total, 4); k<<<1, 1>>>(total); })",
        {"--check"});
    const std::string report = program.run().err;
    EXPECT_EQ(countOf(report, "It reads element 0"), 1U) << report;
    EXPECT_EQ(countOf(report, "An atomic operation starts from"), 1U) << report;
}

TEST(Reports, KeepGoingNamesEachFaultOnceAndFailsAtTheEnd) {
    const StudentProgram program(kThreeFaults, {"--check", "--keep-going"});
    const support::Outcome outcome = program.run();
    EXPECT_EQ(outcome.out, "reached the end");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(countOf(outcome.err, ": error: "), 3U);
    EXPECT_EQ(listOf(program.faults()),
              "error read-of-uninitialised-global-memory a.cu 2\n"
              "error out-of-bounds-global-write a.cu 6\n"
              "warning float-given-to-memset a.cu 13\n"
              "error cuda-error a.cu 15\n");
}

TEST(Reports, KeepGoingEndsAThreadThatWouldCrashAndKeepsTheProgramsExitCodeOtherwise) {
    const StudentProgram program(
        R"(__global__ void k(int* p) { if (p != (int*)1) *p = 1; __syncthreads(); }
        int main(int argc, char**) { k<<<2, 64>>>(argc > 1 ? nullptr : (int*)1); puts("done"); return 7; })",
        {"--check", "--keep-going"});
    EXPECT_EQ(program.run().code, 7);
    EXPECT_EQ(listOf(program.faults()), "");
    const support::Outcome outcome = program.run({"./a.out", "null"});
    EXPECT_EQ(outcome.out, "done\n");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(listOf(program.faults()), "error null-pointer-used-in-a-kernel a.cu 1\n");

    EXPECT_TRUE(has(program.run({"./a.out"}, {{"PRIMER_FAULTS_JSON", "gone/faults.json"}}).err,
                    "cannot write gone/faults.json"));
}

// Each way to a device pointer, by the number of the program's arguments.
constexpr const char* kDevicePointersOnHost = R"(__device__ char variable[4], *fromKernel;
    __global__ void k(bool allocates) { fromKernel = allocates ? (char*)malloc(4) : variable; }
    int main(int argc, char**) {
        char* p;
        if (argc < 3) cudaMalloc(&p, 4), cudaMemset(p, 0, 4);
        if (argc == 3) cudaGetSymbolAddress((void**)&p, variable);
        if (argc > 3) k<<<1, 1>>>(argc == 4), cudaMemcpyFromSymbol(&p, fromKernel, sizeof(p));
        if (argc == 2) puts(p);
        const char letter = *(volatile char*)p;
        printf("went on %d", letter);
    })";

TEST(Reports, StopHostCodeThatFollowsADevicePointerWithNoChecker) {
    const StudentProgram program(kDevicePointersOnHost);
    for (Arguments command{"./a.out"}; command.size() <= 5; command.emplace_back("x")) {
        const support::Outcome outcome = program.run(command);
        EXPECT_EQ(outcome.out, "");
        EXPECT_EQ(outcome.code, 1);
        EXPECT_EQ(listOf(program.faults()), "error device-pointer-used-on-the-host a.cu " +
                                                std::string(command.size() == 2 ? "8\n" : "9\n"));
    }
}

TEST(Reports, KeepGoingPassesADevicePointerOnTheHost) {
    const StudentProgram program(kDevicePointersOnHost, {"--check", "--keep-going"});
    EXPECT_EQ(program.run().out, "went on 0");
    EXPECT_EQ(listOf(program.faults()), "error device-pointer-used-on-the-host a.cu 9\n");
}

TEST(Reports, GdbStopsInTheFaultingThread) {
    const StudentProgram program(kThreeFaults, {"--check", "--keep-going", "-G"});
    const support::Outcome outcome = program.run(
        {"gdb", "-nx", "-batch", "-ex", "run", "-ex", "continue", "-ex", "backtrace", "-ex",
         "print threadIdx", "-ex", "frame apply all -s -q print place", "a.out"});
    if (outcome.code == 127 && support::environmentVariable("PRIMER_REQUIRE_GDB") != "1")
        GTEST_SKIP() << "gdb is not installed";
    EXPECT_TRUE(has(outcome.out, " at a.cu:6\n"));
    EXPECT_TRUE(has(outcome.out, "$1 = {x = 8, y = 0, z = 0}"));
    EXPECT_TRUE(has(outcome.out, "$2 = 8"));
}

}  // namespace
}  // namespace primer::test
