// The order of blocks, the cores that run them, and what a long run costs.
#include <set>

#include "student_program.hpp"

namespace primer::test {
namespace {

TEST(Shuffle, VariesAFloatSumAndRepeatsForOneSeed) {
    const StudentProgram program(R"(__device__ float sum;
        __device__ int count;
        __global__ void k() { atomicAdd(&sum, 1.f / (1 + blockIdx.x * 128 + threadIdx.x)); atomicAdd(&count, blockIdx.x); }
        __global__ void show() { printf("%d %.9g", count, sum); }
        int main() { k<<<100, 128>>>(); show<<<1, 1>>>(); cudaDeviceSynchronize(); })",
                                 {"--check"});
    const auto runWith = [&](const std::string& seed) {
        return program.run({"./a.out"}, {{"PRIMER_SHUFFLE", seed}});
    };
    std::set<std::string> sums;
    for (int seed = 0; seed < 8; ++seed) {
        const support::Outcome outcome = runWith(std::to_string(seed));
        EXPECT_TRUE(has(outcome.out, "633600 10.03")) << outcome.err;
        EXPECT_EQ(runWith(std::to_string(seed)).out, outcome.out);
        sums.insert(outcome.out);
    }
    EXPECT_GT(sums.size(), 3U);
    EXPECT_TRUE(has(runWith("yes").err, "PRIMER_SHUFFLE must be a whole number"));
}

// There are more blocks than fit on a GPU at once, and each waits for the one before.
TEST(Shuffle, LetsABlockWaitForAnEarlierOne) {
    const StudentProgram program(R"(__managed__ int last;
        __device__ volatile int totals[701];
        __global__ void chain() {
            if (threadIdx.x > 0) return;
            while (blockIdx.x > 0 && totals[blockIdx.x - 1] == 0) continue;
            last = totals[blockIdx.x] = (blockIdx.x > 0 ? totals[blockIdx.x - 1] : 0) + 1;
        }
        int main() { chain<<<701, 1024>>>(); cudaDeviceSynchronize(); printf("%d", last); })");
    for (const char* seed : {"1", "2", "3"}) {
        const support::Outcome outcome = program.run({"./a.out"}, {{"PRIMER_SHUFFLE", seed}});
        EXPECT_EQ(outcome.out + outcome.err, "701");
    }
}

TEST(LongWait, IsEndlessOnlyIfNothingThatItTestsChanges) {
    const StudentProgram program(R"(__device__ volatile int flag;
        __managed__ int tries;
        __global__ void wait(bool givesUp) {
            int count = 0;
            if (givesUp) while (flag == 0 && count < 10500000) ++count;
            else while (flag == 0) ++count;
            tries = count;
        }
        int main(int count, char**) { wait<<<1, 1>>>(count == 1); cudaDeviceSynchronize(); printf("%d", tries); })");
    EXPECT_EQ(program.run().out, "10500000");
    EXPECT_TRUE(has(program.run({"./a.out", "for ever"}).err, "no running thread changes"));
}

// Blocks that shared one copy of `sum` would get it wrong.
constexpr const char* kManyBlocks = R"(__device__ int total;
    __global__ void k() {
        __shared__ int sum;
        if (threadIdx.x == 0) sum = 0;
        __syncthreads();
        for (int i = 0; i < 20; ++i) atomicAdd(&sum, 1);
        __syncthreads();
        atomicAdd(&total, sum == 20 * 256);
        if (threadIdx.x == 0 && blockIdx.x % 500 == 0) printf("%d ", blockIdx.x);
    }
    __global__ void show() { printf("%d ", total); }
    double secondsOf(clockid_t clock) {
        timespec time;
        clock_gettime(clock, &time);
        return time.tv_sec + time.tv_nsec / 1e9;
    }
    int main() {
        k<<<2000, 256>>>();
        show<<<1, 1>>>();
        cudaDeviceSynchronize();
        const double allThreads = secondsOf(CLOCK_PROCESS_CPUTIME_ID);
        printf(secondsOf(CLOCK_THREAD_CPUTIME_ID) < 0.95 * allThreads ? "on several" : "on one");
    })";

TEST(Cores, ShareALargeLaunchAndGiveTheSameOutput) {
    const StudentProgram program(kManyBlocks);
    EXPECT_EQ(program.run({"./a.out"}, {{"PRIMER_EMULATOR_CORES", "4"}}).out,
              "0 500 1000 1500 512000 on several");
    EXPECT_EQ(program.run({"./a.out"}, {{"PRIMER_EMULATOR_CORES", "1"}}).out,
              "0 500 1000 1500 512000 on one");
}

// The signal pauses the endless first block, so that the test's seconds cost no CPU time.
TEST(Progress, ShowsOnATerminalOnly) {
    const StudentProgram program(R"(#include <signal.h>
        #include <sys/time.h>
        #include <unistd.h>
        __device__ unsigned sum;
        __global__ void slow() { for (unsigned i = 0; blockIdx.x == 0; ++i) sum += i; }
        int main() {
            signal(SIGVTALRM, [](int) { usleep(4000000); _exit(0); });
            const itimerval soon{{}, {0, 100000}};
            setitimer(ITIMER_VIRTUAL, &soon, nullptr);
            slow<<<5, 1>>>();
        })");
    const support::Outcome outcome =
        program.run({"script", "-qec", "./a.out 2> piped & ./a.out; wait", "/dev/null"});
    EXPECT_TRUE(has(outcome.out, "Try a smaller size"));
    EXPECT_TRUE(has(outcome.out, "slow: block 1 of 5"));
    EXPECT_EQ(app::readFile(program.folder() / "piped", 1000), "");
}

TEST(Checker, NeedsNoMoreMemoryForMoreLaunchesStreamsOrHostThreads) {
    const StudentProgram program(R"(#include <sys/resource.h>
        #include <thread>
        __global__ void k(int* p) { __shared__ int s; if (threadIdx.x == 0) s = 1; __syncthreads(); p[threadIdx.x] = s; }
        void work(int* p) {
            cudaStream_t stream;
            cudaStreamCreate(&stream);
            int* scratch;
            cudaMalloc(&scratch, 256);
            k<<<1, 64, 0, stream>>>(scratch);
            cudaStreamDestroy(stream);
            cudaFree(scratch);
            k<<<1, 64, 0, cudaStreamPerThread>>>(p);
            cudaStreamSynchronize(cudaStreamPerThread);
        }
        int main(int, char** argv) {
            int* p;
            cudaMalloc(&p, 256);
            for (int i = 0; i < atoi(argv[1]); ++i) std::thread(work, p).join();
            for (int i = 0; i < 20 * atoi(argv[1]); ++i) k<<<1, 2>>>(p);
            rusage usage;
            getrusage(RUSAGE_SELF, &usage);
            printf("%ld", usage.ru_maxrss);
        })",
                                 {"--check"});
    const auto peakKibibytes = [&](const char* rounds) {
        return std::stol(program.run({"./a.out", rounds}).out);
    };
    EXPECT_LT(peakKibibytes("3000"), peakKibibytes("300") + 3000);
}

TEST(Launch, IgnoresTheHostsRoundingAndGivesItsFirstError) {
    const support::Outcome outcome = runSource(R"(
        #include <cassert>
        #include <cfenv>
        #include <cstdio>
        __managed__ float sum = 1;
        __global__ void add() { sum += 1e-10f; }
        __global__ void fail(int* null) {
            if (threadIdx.x < 32) *null = 1;
            assert(threadIdx.x != 32);
        }
        int main() {
            fesetround(FE_UPWARD);
            add<<<1, 1>>>();
            cudaDeviceSynchronize();
            printf("%a %d ", sum, fegetround() == FE_UPWARD);
            fail<<<1, 64>>>(nullptr);
            puts(cudaGetErrorName(cudaDeviceSynchronize()));
        })");
    EXPECT_EQ(outcome.out, "0x1p+0 1 cudaErrorIllegalAddress\n");
}

}  // namespace
}  // namespace primer::test
