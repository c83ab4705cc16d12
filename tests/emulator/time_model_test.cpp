// The times that events give. They come from a model, so they do not depend on this machine.
#include <algorithm>
#include <map>
#include <sstream>

#include "student_program.hpp"

namespace primer::test {
namespace {

TEST(TimeModel, GivesEventsTheTimesOfLaunchesCopiesAndStreams) {
    app::Json plain;
    for (const char* build : {"-O2", "--check"}) {
        SCOPED_TRACE(build);
        const support::Outcome outcome = StudentProgram().buildAndRun(
            {build, PRIMER_SOURCE_DIR "/tests/emulator/profiled/timed.cu"});
        ASSERT_EQ(outcome.code, 0) << outcome.err;
        EXPECT_EQ(countOf(outcome.err, "estimates for an H100"), 1U);
        EXPECT_EQ(countOf(outcome.err, "a host clock around a launch measures this CPU"), 1U);

        const app::Json times = app::Json::parse(outcome.out);
        const auto ratioOf = [&](const char* a, const char* b) {
            return times.at(a).get<double>() / times.at(b).get<double>();
        };
        EXPECT_GT(ratioOf("strided", "coalesced"), 2);
        EXPECT_NEAR(ratioOf("strided again", "strided"), 1, 0.01);
        // Only the first turns of a loop are followed, and only a few of the blocks.
        EXPECT_NEAR(ratioOf("long loop", "short loop"), 10, 1);
        EXPECT_NEAR(ratioOf("one long block", "long loop"), 1, 0.2);
        EXPECT_NEAR(ratioOf("one stream", "two streams"), 2, 0.2);
        EXPECT_GT(ratioOf("launches", "graph"), 2);
        EXPECT_GE(times.at("host"), 19'000);

        // The estimate is of the plain build's code, and making it has no other effect.
        if (plain.is_null()) plain = times;
        for (const char* name : {"strided", "long loop", "windows", "windows, not followed"})
            EXPECT_NEAR(times.at(name).get<double>() / plain.at(name).get<double>(), 1, 0.03)
                << name;
        EXPECT_EQ(countOf(outcome.out, "\"launch "), 11U);
        EXPECT_TRUE(times.contains("launch 11"));
    }
}

TEST(TimeModel, SaysNothingInAProgramThatTimesNoLaunch) {
    const support::Outcome outcome = runSource(R"(#include <ctime>
        __global__ void nothing() {}
        int main() {
            const clock_t start = clock(), stop = clock();
            nothing<<<1, 1>>>();
            return stop < start;
        })");
    EXPECT_EQ(outcome.code, 0);
    EXPECT_EQ(outcome.err, "");
}

TEST(TimeModel, NotesAHostClockInAnObjectThatWasCompiledEarlier) {
    const StudentProgram program;
    program.write("main.cpp", R"(#include <ctime>
        void launch();
        int main() {
            const clock_t start = clock();
            launch();
            return clock() < start;
        })");
    program.write("a.cu", "__global__ void nothing() {}\nvoid launch() { nothing<<<1, 1>>>(); }");
    program.build({"-c", "main.cpp"});
    EXPECT_TRUE(has(program.buildAndRun({"main.o", "a.cu"}).err, "a host clock around a launch"));
}

// The child that makes the estimate shares such memory with the program.
TEST(TimeModel, UpdatesSharedPagesOnceInAProfiledBuild) {
    const support::Outcome outcome = runSource(R"(#include <sys/mman.h>
        __global__ void count(int* total) { atomicAdd(total, 1); }
        int main() {
            void* page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
            void* total;
            cudaHostRegister(page, 4096, cudaHostRegisterMapped);
            cudaHostGetDevicePointer(&total, page, 0);
            count<<<1, 7>>>((int*)total);
            cudaDeviceSynchronize();
            return *(int*)page;
        })",
                                               {"--profile"});
    EXPECT_EQ(outcome.code, 7) << outcome.err;
    EXPECT_TRUE(has(outcome.err, " us on an H100"));
}

// By group and variant.
std::map<std::string, double> microsecondsIn(const std::string& table) {
    std::map<std::string, double> times;
    std::istringstream rows(table.substr(table.find('\n') + 1));
    for (std::string row; std::getline(rows, row);)
        times[row.substr(0, row.rfind(','))] = std::stod(row.substr(row.rfind(',') + 1));
    return times;
}

TEST(TimeModel, StaysCloseToWhatAnH100Measured) {
    const std::string folder = PRIMER_SOURCE_DIR "/benchmarks/time_model/";
    const std::string headers = PRIMER_SOURCE_DIR "/common/include";
    const support::Outcome outcome =
        StudentProgram().buildAndRun({"-O1", "-I", headers, folder + "held_out/harness.cpp",
                                      folder + "held_out/first_pairs.cu"});
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    const auto measured = microsecondsIn(app::readFile(folder + "results/first-h100.csv", 1 << 20));
    std::vector<double> factors;
    for (const auto& [name, estimate] : microsecondsIn(outcome.out)) {
        factors.push_back(std::max(estimate / measured.at(name), measured.at(name) / estimate));
        EXPECT_LT(factors.back(), 2.5) << name;
    }
    ASSERT_EQ(factors.size(), 24U);
    std::sort(factors.begin(), factors.end());
    EXPECT_LT(factors[factors.size() / 2], 1.25);
}

}  // namespace
}  // namespace primer::test
