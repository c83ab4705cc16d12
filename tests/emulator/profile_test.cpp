// The parts of --profile that Nsight Compute has no answer for. cases/access has the others.
#include <filesystem>
#include <sstream>

#include "student_program.hpp"

namespace primer::test {
namespace {

const std::string kProfiled = PRIMER_SOURCE_DIR "/tests/emulator/profiled/";

app::Json profileOf(const StudentProgram& program, const Arguments& command = {"./a.out"}) {
    const support::Outcome outcome = program.run(command);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return app::readJson(program.folder() / "profile.json");
}

std::vector<std::string> valuesOf(const app::Json& list, const char* key) {
    std::vector<std::string> values;
    for (const app::Json& each : list) values.push_back(each.at(key));
    return values;
}

std::string textOfLine(const app::Json& place) {
    std::istringstream lines(app::readFile(place.at("file").get<std::string>(), 1 << 20));
    std::string line;
    for (int number = 0; number < place.at("line"); ++number) std::getline(lines, line);
    return line;
}

TEST(Profiler, WellWrittenKernelsGetNoFinding) {
    const StudentProgram program;
    EXPECT_TRUE(
        has(program.buildAndRun({"--profile", kProfiled + "well_written.cu"}).err, "No findings"));
    const app::Json profile = app::readJson(program.folder() / "profile.json");
    EXPECT_EQ(profile.at("kernels").size(), 12U);
    EXPECT_EQ(profile.at("findings"), app::Json::array());
}

TEST(Profiler, EachMistakeGetsOneFindingAndAllAreRankedByTheirSaving) {
    const StudentProgram program;
    program.build({"--profile", kProfiled + "wasteful.cu"});
    const Arguments ids{"small-blocks",       "divergence",        "bank-conflicts",
                        "uncoalesced-access", "contended-atomics", "repeated-loads"};
    for (const std::string& id : ids) {
        const app::Json findings = profileOf(program, {"./a.out", id}).at("findings");
        ASSERT_EQ(valuesOf(findings, "id"), Arguments{id});
        EXPECT_TRUE(has(textOfLine(findings[0]), "// " + id));
        EXPECT_TRUE(std::filesystem::exists(
            PRIMER_SOURCE_DIR "/" + findings[0].at("lesson").get<std::string>() + "/README.md"));
    }

    Arguments all = ids;
    all.insert(all.begin(), "./a.out");
    const app::Json findings = profileOf(program, all).at("findings");
    ASSERT_EQ(findings.size(), ids.size());
    EXPECT_EQ(findings[0].at("id"), "contended-atomics");
    for (size_t i = 1; i < findings.size(); ++i) {
        EXPECT_LT(findings[i].at("estimated_saving_microseconds"),
                  findings[i - 1].at("estimated_saving_microseconds"));
    }
    const std::string text = program.run(all).err;
    EXPECT_TRUE(has(text, "32.0 sectors per request, and uses 12% of their bytes"));
    EXPECT_TRUE(has(text, "Lesson: samples/transpose"));
    EXPECT_TRUE(has(program.run().err, "No kernel was launched"));
}

TEST(Profiler, FindsWhatNoSingleAccessShowsAndComparesProfiles) {
    const StudentProgram program;
    program.build({"--profile", kProfiled + "slow.cu"});
    const auto findingsFor = [&](const std::string& id) {
        return profileOf(program, {"./a.out", id}).at("findings");
    };
    for (const std::string id : {"local-memory", "double-precision", "divergent-arithmetic",
                                 "tiny-launches", "copies-in-loop", "small-grid"}) {
        const app::Json findings = findingsFor(id);
        ASSERT_EQ(valuesOf(findings, "id"), Arguments{id});
        EXPECT_TRUE(has(textOfLine(findings[0]), "// " + id));
        EXPECT_GT(findings[0].at("estimated_saving_microseconds"), 0) << id;
    }
    std::filesystem::rename(program.folder() / "profile.json", program.folder() / "before.json");
    EXPECT_EQ(findingsFor("sum"), app::Json::array());
    EXPECT_TRUE(has(textOfLine(findingsFor("callers").at(0).at("called_from").at(0)), "// caller"));
    EXPECT_TRUE(has(findingsFor("ldmatrix").at(0).at("fix"), "swizzle"));

    const app::Json good = profileOf(program, {"./a.out", "none"});
    EXPECT_EQ(good.at("findings"), app::Json::array());
    const app::Json& kernel = good.at("kernels").at(0);
    EXPECT_EQ(kernel.at("estimate").at("limit"), "launch cost");
    EXPECT_EQ(kernel.at("multiprocessors_used"), 128);
    EXPECT_EQ(kernel.at("warp_instructions_by_kind").at("memory"), 2 * 128 * 8);

    const auto compare = [&](const char* before) {
        return program.cpuNvcc({"--compare", before, "profile.json"});
    };
    const std::string text = compare("before.json").out;
    EXPECT_TRUE(has(text, "Kernel negate "));
    EXPECT_TRUE(has(text, "latency"));
    EXPECT_TRUE(has(text, "Findings before:\n  small-grid at "));
    EXPECT_TRUE(has(text, "Findings after: none"));
    // A profile from before there were estimates.
    program.write("old.json", R"({"schema": 1, "launches": 4, "findings": [],
        "kernels": [{"name": "first", "launches": 4}]})");
    EXPECT_TRUE(has(compare("old.json").out, "Kernel first, then negate"));
    EXPECT_TRUE(has(compare("old.json").out, " 0.25\n"));
    program.write("other.json", "[1]");
    EXPECT_TRUE(has(compare("other.json").err, "other.json is not a profile"));
    EXPECT_EQ(compare("missing.json").code, 2);
}

TEST(Profiler, NamesEachInstanceInTheOrderOfFirstLaunch) {
    const StudentProgram program(R"(
        template <typename T> struct Pair { T first, second; };
        template <typename T, int n> __global__ void fill(T* out) { out[threadIdx.x * n] = T{}; }
        namespace a { __global__ void same(int* out) { *out = 1; } }
        namespace b { __global__ void same(int* out) { *out = 2; } }
        extern "C" __global__ void plain() {}
        int main() {
            int* data;
            cudaMalloc(&data, 4096);
            fill<int, 2><<<1, 32>>>(data);
            fill<Pair<short>, 1><<<1, 32>>>((Pair<short>*)data);
            b::same<<<1, 1>>>(data);
            a::same<<<1, 1>>>(data);
            plain<<<1, 1>>>();
            fill<int, 2><<<1, 32>>>(data);
        })",
                                 {"--profile"});
    const app::Json kernels = profileOf(program).at("kernels");
    EXPECT_EQ(valuesOf(kernels, "name"), (Arguments{"fill<int, 2>", "fill<Pair<short>, 1>",
                                                    "b::same(int*)", "a::same(int*)", "plain"}));
    EXPECT_EQ(kernels[0].at("launches"), 2);
    EXPECT_EQ(kernels[0].at("lines"), app::Json::parse(R"([{"file": "a.cu", "line": 3,
        "access": "global store", "requests": 2, "steps": 16, "active_lanes": 64, "sectors": 16,
        "bytes_used": 256}])"));
    EXPECT_TRUE(kernels[4].at("sectors_per_request").is_null());
}

TEST(Profiler, CountsReuseSharedCollisionsAndOccupancy) {
    const StudentProgram program(R"(
        __global__ void reread(const float* in, float* out) {
            out[blockIdx.x * 64 + threadIdx.x] = in[threadIdx.x];
        }
        __global__ void crowd() {
            __shared__ int bins[10000];
            atomicAdd(&bins[threadIdx.x % 4], 1);
        }
        __global__ void nothing() {}
        __global__ void cleared(float* out) {
            float values[100] = {};
            values[threadIdx.x] = 1;
            out[threadIdx.x] = values[99 - threadIdx.x];
        }
        int main() {
            float* data;
            cudaMalloc(&data, 8192);
            reread<<<5, 64>>>(data, data + 1024);
            crowd<<<1, 128>>>();
            nothing<<<1, 32>>>();
            cleared<<<1, 32>>>(data);
        })",
                                 {"--profile"});
    const app::Json kernels = profileOf(program).at("kernels");
    EXPECT_EQ(kernels[0].at("bytes_moved"), (5 + 5) * 256);
    EXPECT_EQ(kernels[0].at("distinct_bytes"), (1 + 5) * 256);
    EXPECT_EQ(kernels[0].at("occupancy").at("percent"), 100);
    EXPECT_EQ(kernels[1].at("atomic_collisions"), 4 * (32 - 4));
    // 228 KiB holds 5 blocks of 40,000 bytes and their reserve, which are 20 of 64 warps.
    EXPECT_EQ(kernels[1].at("occupancy").at("percent"), 31.25);
    EXPECT_EQ(kernels[1].at("occupancy").at("limited_by"), "shared memory");
    EXPECT_EQ(kernels[2].at("occupancy").at("percent"), 50);
    EXPECT_EQ(kernels[2].at("occupancy").at("limited_by"), "the number of blocks");
    EXPECT_EQ(kernels[3].at("local_requests"), 100 + 2);
    EXPECT_TRUE(has(program.run().err, "if registers allow"));
}

}  // namespace
}  // namespace primer::test
