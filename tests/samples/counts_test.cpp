// --counts. Kernels are slow while they are counted, so LadderCounts is a slow suite.
#include "primer/backend.hpp"
#include "support/programs.hpp"

namespace primer::test {
namespace {

TEST(CountsFlag, IsMentionedOnceOnTheEmulatorAndRefusedElsewhere) {
    if (kEmulated) {
        EXPECT_EQ(countOf(runProgram({"streams", "--size", "9"}).out, "--counts"), 1U);
        EXPECT_FALSE(runForJson({"reduction", "--size", "9"})["results"][0].contains("counts"));
    } else {
        EXPECT_TRUE(refuses({"reduction", "--counts"}, 1, "needs the emulator"));
    }
    EXPECT_TRUE(refuses({"reduction", "--counts", "--size", "0"}, 2, "too small"));
    EXPECT_TRUE(refuses({"scalarMultiply", "--counts", "--steps", "3"}, 2, "excludes"));
}

#ifdef PRIMER_EMULATOR

// One step of a ladder, and the count that its lesson gives as the reason.
struct Gain {
    const char* from;
    const char* to;
    const char* key;
};

struct Lesson {
    const char* program;
    std::vector<Gain> gains;
    const char* firstFinding = nullptr;  // of the first variant
    const char* unavoidable = "";        // the one finding that the last variant may have
};

void PrintTo(const Lesson& lesson, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << lesson.program;
}

constexpr const char* kElapsed = "estimate/elapsed_microseconds";

const std::vector<Lesson> kLessons{
    {"scalarMultiply", {{"naive", "tuned", "global_load_requests"}}},
    {"vectorAdd", {{"grid-stride", "float4", "global_load_requests"}}},
    {"transpose",
     {{"naive", "tiled", "global_store_sectors"}, {"tiled", "padded", "shared_bank_conflicts"}},
     "uncoalesced-access"},
    {"reduction",
     {{"divergent", "folded", "shared_load_requests"},
      {"folded", "shuffled", "barriers"},
      {"shuffled", "many-each", "shuffles"},
      {"many-each", "single-pass", "launches"}},
     "divergence"},
    {"histogram",
     {{"global", "shared", "global_atomics"},
      {"shared", "wide-loads", "global_load_requests"},
      {"wide-loads", "lane-copies", "atomic_bank_conflicts"},
      {"shared", "lane-copies", kElapsed}},
     "contended-atomics"},
    {"matrixMul",
     {{"naive", "tiled", "global_load_sectors"},
      {"tiled", "registers", "shared_load_requests"},
      {"registers", "vectorised", "shared_load_requests"},
      {"vectorised", "buffered", "barriers"},
      {"pipelined", "async", "shared_store_requests"}},
     "repeated-loads"},
#ifdef PRIMER_HAS_IMAGE_FILTER
    {"imageFilter",
     {{"naive", "tiled", "global_load_sectors"},
      {"tiled", "sliding", "requests"},
      {"sliding", "packed", "global_load_requests"}},
     "repeated-loads"},
#endif
    {"scan",
     {{"naive", "shuffled", "barriers"},
      {"shuffled", "many-each", "global_load_requests"},
      {"many-each", "sums-first", "global_store_sectors"},
      {"sums-first", "look-back", "global_load_sectors"}}},
    {"sort",
     {{"split", "radix", "bytes_moved"},
      {"radix", "coalesced", "global_store_sectors"},
      {"coalesced", "onesweep", "global_load_sectors"}},
     nullptr,
     "bank-conflicts"},
    {"sparse",
     {{"thread-per-row", "warp-per-row", "global_load_sectors"},
      {"warp-per-row", "balanced", "global_load_requests"}},
     "divergence",
     "uncoalesced-access"},
    {"streams",
     {{"pageable", "pinned", kElapsed},
      {"pinned", "overlapped", kElapsed},
      {"launches", "graph", kElapsed}}},
    {"softmax",
     {{"thread-per-row", "block-per-row", "global_load_sectors"},
      {"block-per-row", "online", "global_load_sectors"},
      {"online", "registers", "global_load_sectors"}},
     "uncoalesced-access"},
    {"tensorMatmul",
     {{"wmma", "tiled", "global_load_sectors"},
      {"tiled", "swizzled", "shared_bank_conflicts"},
      {"swizzled", "staged", "shared_store_requests"},
      {"staged", "pipelined", "global_load_sectors"},
      {"persistent", "clustered", "tma_load_sectors"}}},
    {"gpt2",
     {{"plain", "cached", "bytes_moved"},
      {"cached", "half", "distinct_bytes"},
      {"half", "fused", "launches"},
      {"graph", "int8", "distinct_bytes"}}},
    {"attention",
     {{"unfused", "fused", "bytes_moved"},
      {"fused", "mma", "shared_load_requests"},
      {"mma", "staged", "global_load_sectors"}}}};

using LadderCounts = testing::TestWithParam<Lesson>;

TEST_P(LadderCounts, ShowEachGainAndNoAvoidableWasteInTheLastVariant) {
    const Lesson& lesson = GetParam();
    const app::Json report = runForJson({lesson.program, "--counts"});
    ASSERT_EQ(report.at("passed"), true) << report;
    app::Json counts;
    for (const app::Json& result : report.at("results")) {
        if (!result.at("counts").at("kernels").empty())
            counts[result.at("variant").get<std::string>()] = result.at("counts");
    }
    ASSERT_GE(counts.size(), 2U);
    for (const Gain& gain : lesson.gains) {
        const app::Json::json_pointer key(std::string("/") + gain.key);
        EXPECT_LT(counts.at(gain.to).at(key).get<double>(),
                  0.8 * counts.at(gain.from).at(key).get<double>())
            << gain.to << ": " << gain.key;
    }
    if (lesson.firstFinding != nullptr) {
        EXPECT_EQ(counts.front().at("findings").at(0).at("id"), lesson.firstFinding);
    }
    for (const app::Json& finding : counts.back().at("findings"))
        EXPECT_EQ(finding.at("id"), lesson.unavoidable) << finding;
}

INSTANTIATE_TEST_SUITE_P(Samples, LadderCounts, testing::ValuesIn(kLessons),
                         testing::PrintToStringParamName());

TEST(LadderCountsText, ComparesVariantsOrListsTheLinesOfOne) {
    const support::Outcome all = runProgram({"transpose", "--counts", "--size", "64"});
    EXPECT_TRUE(endsWell(all));
    // 128 loads from the tile, with 31 conflicts each.
    EXPECT_TRUE(has(all.out, " 3968 "));
    EXPECT_TRUE(has(all.out, "tiled, at "));
    EXPECT_FALSE(has(all.out, "add --counts"));

    const support::Outcome one =
        runProgram({"transpose", "--counts", "--size", "64", "--variant", "tiled"});
    EXPECT_TRUE(has(one.out, "Kernel transposeTiled<0>: 1 launch of 4 blocks"));
    EXPECT_EQ(one.err, "");
}

#endif

}  // namespace
}  // namespace primer::test
