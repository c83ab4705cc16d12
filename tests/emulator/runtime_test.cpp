#include <map>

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

TEST(Emulator, LetsAKernelWaitForAnotherBlockOrTheHostButNotForever) {
    const StudentProgram program(R"(__device__ int arrived, turn;
        __global__ void meet(int all) { atomicAdd(&arrived, 1); while (atomicAdd(&arrived, 0) < all) {} }
        __global__ void inOrder() {
            while (atomicAdd(&turn, 0) != blockIdx.x) {}
            if (atomicAdd(&turn, 1) == gridDim.x - 1) printf("%d arrived, %d in order", arrived, turn);
        }
        __global__ void echo(volatile int* box) { while (box[0] == 0) {} box[1] = box[0] + 1; }
        int main(int argc, char**) {
            meet<<<2, 1>>>(argc + 1);
            inOrder<<<50, 1>>>();
            int* box;
            cudaMallocHost(&box, 8);
            box[0] = 0;
            echo<<<1, 1>>>(box);
            *(volatile int*)box = 41;
            cudaDeviceSynchronize();
            printf(", %d", box[1]);
        })");
    const support::Outcome outcome = program.run();
    EXPECT_EQ(outcome.out, "2 arrived, 50 in order, 42");
    EXPECT_EQ(outcome.code, 0) << outcome.err;

    const support::Outcome endless = program.run({"./a.out", "wait for a third block"});
    EXPECT_EQ(endless.code, 1);
    EXPECT_TRUE(has(endless.err, "a.cu:2: error: endless wait"));
}

// An H200 gave these errors.
TEST(Emulator, FailsABadAccessAsAGpuDoesAndPointsToTheChecker) {
    const StudentProgram program(R"(#include <string>
        __global__ void write(int* p) { *p = 1; }
        __global__ void readShared(int* p, int index) { extern __shared__ int s[]; *p = s[index]; }
        __global__ void call(void (*function)()) { function(); }
        void onHost() {}
        #line 1 "/usr/include/library.h"
        namespace cub {
        __global__ void kernel(int* p) { *p = 1; }
        __attribute__((noinline)) void algorithm() { kernel<<<1, 1>>>(nullptr); }
        }
        #line 100 "a.cu"
        int main(int, char** argv) {
            const std::string kind = argv[1];
            char* good;
            cudaMalloc(&good, 8);
            if (kind == "library") cub::algorithm();
            if (kind == "null") write<<<1, 1>>>(nullptr);
            if (kind == "wild") write<<<1, 1>>>((int*)0x123456789000);
            if (kind == "host") write<<<1, 1>>>(new int);
            if (kind == "shared") readShared<<<1, 1, 64>>>((int*)good, 1 << 16);
            if (kind == "misaligned") write<<<1, 1>>>((int*)(good + 1));
            if (kind == "function") call<<<1, 1>>>(onHost);
            printf("%s ", cudaGetErrorName(cudaGetLastError()));
            printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
        })");
    const std::map<std::string, std::string> errors{
        {"null", "cudaErrorIllegalAddress"},          {"wild", "cudaErrorIllegalAddress"},
        {"host", "cudaErrorIllegalAddress"},          {"shared", "cudaErrorIllegalAddress"},
        {"misaligned", "cudaErrorMisalignedAddress"}, {"function", "cudaErrorInvalidPc"}};
    for (const auto& [kind, error] : errors) {
        const support::Outcome outcome = program.run({"./a.out", kind});
        EXPECT_EQ(outcome.out, "cudaSuccess " + error) << kind;
        EXPECT_EQ(outcome.code, 1) << kind;
    }
    EXPECT_TRUE(has(program.run({"./a.out", "null"}).err, "--check"));
    EXPECT_TRUE(has(program.run({"./a.out", "library"}).err, "a.cu:104: error: illegal memory"));
}

TEST(Emulator, LosesARacyCountersUpdatesAndGivesKernelsAHeap) {
    EXPECT_EQ(runSource(R"(__managed__ int racy, sum, refused;
        __device__ int* kept[32];
        __global__ void count() { ++racy; }
        __global__ void make() { *(kept[threadIdx.x] = (int*)malloc(100 << 10)) = threadIdx.x; }
        __global__ void use() { atomicAdd(&sum, *kept[threadIdx.x]); free(kept[threadIdx.x]); }
        __global__ void askForTooMuch() { refused = malloc(16 << 20) == nullptr; }
        int main() {
            count<<<1, 32>>>();
            for (int round = 0; round < 4; ++round) {  // without free, the heap would run out
                make<<<1, 32>>>();
                use<<<1, 32>>>();
            }
            askForTooMuch<<<1, 1>>>();
            printf("%d", cudaDeviceSynchronize());
            printf(" %d %d %d", racy, sum, refused);
        })")
                  .out,
              "0 1 1984 1");
}

TEST(Checker, LetsTheLastBlockResetItsTicketCounter) {
    const support::Outcome outcome = runSource(R"(__device__ unsigned count;
        __global__ void k() { __threadfence(); if (atomicInc(&count, gridDim.x) == gridDim.x - 1) count = 0; }
        int main() { k<<<3, 1>>>(); })",
                                               {"--check"});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST(Checker, AcceptsAHostThatAddsByCompareAndSwapWhileAKernelSpinsAndAllocates) {
    const support::Outcome outcome = runSource(R"(__managed__ int total;
__global__ void work() {
    for (const long long end = clock64() + 1000; clock64() < end;) {}
    atomicAdd_system(&total, new char[8] != nullptr);
}
int main() {
    work<<<40, 1024>>>();
    for (int seen = total; !__sync_bool_compare_and_swap(&total, seen, seen + 40);) seen = total;
    cudaDeviceSynchronize();
    printf("%d", total);
})",
                                               {"--check"});
    EXPECT_EQ(outcome.out, "41000") << outcome.err;
    EXPECT_EQ(outcome.code, 0);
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
