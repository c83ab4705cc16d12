#include "student_program.hpp"

namespace primer::test {
namespace {

TEST(Emulator, RunsOutOfDeviceMemoryAndRecovers) {
    EXPECT_EQ(runSource(R"(int main() {
        void *a, *b;
        const size_t most = size_t(3) << 30;
        printf("%d", cudaMalloc(&a, most));
        printf(" %s", cudaGetErrorName(cudaMalloc(&b, most)));
        int failures = 0;
        for (int i = 0; i < 100; ++i) failures += cudaFree(a) || cudaMalloc(&a, most);
        printf(" %d", failures);
    })")
                  .out,
              "0 cudaErrorMemoryAllocation 0");
}

TEST(Emulator, AFailedAssertPoisonsEveryLaterCall) {
    const support::Outcome outcome = runSource(R"(#include <assert.h>
        __global__ void k() { assert(threadIdx.x != 3); __syncthreads(); }
        int main() {
            k<<<1, 8>>>();
            printf("%d", cudaGetLastError());
            printf(" %d", cudaDeviceSynchronize());
            printf(" %d", cudaFree(0));
        })");
    EXPECT_EQ(outcome.out, "0 710 710");
    EXPECT_TRUE(has(outcome.err, "a.cu:2: void k(): block: [0,0,0], thread: [3,0,0] Assertion"));
}

TEST(Emulator, SaysWhyPrintfWithoutAWaitShowsNothing) {
    const support::Outcome outcome =
        runSource("__global__ void k() { printf(\"hi\"); } int main() { k<<<1, 1>>>(); }");
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(has(outcome.err, "cudaDeviceSynchronize"));
}

TEST(Emulator, KeepsAWarpInStepThroughVolatile) {
    const StudentProgram program;
    EXPECT_EQ(
        program
            .buildAndRun({PRIMER_SOURCE_DIR "/tests/emulator/cases/faulty/warp_synchronous_sum.cu"})
            .out,
        "sum 2016\n");
}

TEST(Emulator, ReportsAWaitForALaterBlockAndDoesNotHang) {
    const support::Outcome outcome = runSource(R"(__device__ int arrived;
        __global__ void k() { atomicAdd(&arrived, 1); while (atomicAdd(&arrived, 0) < 2) {} }
        int main() { k<<<2, 1>>>(); })");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_TRUE(has(outcome.err, "a.cu:2: error: endless wait"));
}

TEST(Emulator, ACrashInAKernelPointsToTheChecker) {
    const support::Outcome outcome =
        runSource("__global__ void k(int* p) { *p = 1; } int main() { k<<<1, 1>>>(0); }");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_TRUE(has(outcome.err, "--check"));
}

TEST(Checker, LetsTheLastBlockResetItsTicketCounter) {
    const support::Outcome outcome = runSource(R"(__device__ unsigned count;
        __global__ void k() { __threadfence(); if (atomicInc(&count, gridDim.x) == gridDim.x - 1) count = 0; }
        int main() { k<<<3, 1>>>(); })",
                                               {"--check"});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST(Checker, KnowsThatManagedMemoryStartsUninitialised) {
    EXPECT_TRUE(has(runSource(R"(__global__ void k(int* p) { p[threadIdx.x] += 1; }
        int main() { int* p; cudaMallocManaged(&p, 8); p[0] = 0xa7a7a7a7; k<<<1, 2>>>(p); })",
                              {"--check"})
                        .err,
                    "reads element 1"));
}

TEST(Checker, NamesTheCallerOfALibraryThatUsesADevicePointer) {
    EXPECT_TRUE(has(runSource(R"(#include <vector>
        int main() { int* p; cudaMalloc(&p, 32); std::vector<int> v(p, p + 8); })",
                              {"--check"})
                        .err,
                    "a.cu:2: error: device pointer"));
}

TEST(Emulator, ServesSeveralHostThreadsWhileCheckingAndProfiling) {
    const support::Outcome outcome = runSource(R"(#include <thread>
        __device__ int total;
        __global__ void k() { __shared__ int s; if (threadIdx.x == 0) s = 1; __syncthreads(); atomicAdd(&total, s); }
        void work() { for (int i = 0; i < 20; ++i) k<<<2, 40>>>(); }
        int main() {
            std::thread other(work);
            work();
            other.join();
            int sum;
            cudaMemcpyFromSymbol(&sum, total, sizeof(sum));
            printf("%d", sum);
        })",
                                               {"--check", "--profile"});
    EXPECT_EQ(outcome.out, "3200") << outcome.err;
}

TEST(Emulator, TotalsWhatAProgramDid) {
    const StudentProgram program;
    program.write("a.cu", R"(
        __global__ void k(int* data) {
            __shared__ int copy[32];
            copy[threadIdx.x] = data[threadIdx.x];
            atomicAdd(data + 32, copy[threadIdx.x]);
        }
        __global__ void clear(int* data) { data[threadIdx.x] = 0; }
        int main() {
            int *kept, *freed;
            cudaMalloc(&kept, 33 * sizeof(int));
            cudaMalloc(&freed, 1);
            cudaFree(freed);
            clear<<<1, 33>>>(kept);
            k<<<dim3(1, 3), 32>>>(kept);
            k<<<2, 1025>>>(kept);
        })");
    ASSERT_TRUE(program.cpuNvcc({"--check", "a.cu"}).succeeded());
    support::run(
        {{"./a.out"}, {{"PRIMER_ACTIVITY_JSON", "activity.json"}}, program.folder().path()});
    EXPECT_EQ(app::readJson(program.folder() / "activity.json"), app::Json::parse(R"({
        "schema": 1, "launches": 2, "threads": 96,
        "global_bytes_read": 384, "global_bytes_written": 132, "global_atomics": 96,
        "shared_accesses": 192, "unfreed_allocations": 1,
        "largest_launch": {"grid": [1, 3, 1], "block": [32, 1, 1]},
        "refused_launch": {"grid": [2, 1, 1], "block": [1025, 1, 1],
          "cause": "It asks for 2 blocks of 1025 threads. That is too many threads: a block holds at most 1024, and 64 along z.",
          "fix": "use more blocks of fewer threads, such as 256. The number of blocks comes first in <<<blocks, threads>>>."}})"));
}

}  // namespace
}  // namespace primer::test
