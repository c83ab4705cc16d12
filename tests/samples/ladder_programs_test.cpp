// What is particular to each ladder's command line.
#include "app/files.hpp"
#include "primer/backend.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

using LadderProgramsGpu = GpuTest;

TEST_F(LadderProgramsGpu, SizeTakesAShape) {
    EXPECT_EQ(runForJson({"transpose", "--size", "3x1k"})["size"], (app::Json{3, 1000}));
    EXPECT_EQ(runForJson({"matrixMul", "--size", "7"})["size"], (app::Json{7, 7, 7}));
    EXPECT_TRUE(
        has(runProgram({"matrixMul", "--size", "2x3x5"}).out, "Multiplying 2 x 5 by 5 x 3"));
    EXPECT_TRUE(refuses({"matrixMul", "--size", "1x1x2Gi"}, 2, "limit on K"));
    EXPECT_TRUE(has(runProgram({"matrixMul", "--size", "17"}).out, "skinny was skipped"));
    EXPECT_TRUE(endsWell(runProgram({"matrixMul", "--size", "17", "--variant", "skinny"})));
    EXPECT_TRUE(refuses({"matrixMul", "--size", "2x3"}, 2, "one size or 3"));
    EXPECT_TRUE(refuses({"transpose", "--size", "4294967296x4294967296"}, 1, "device memory"));
}

TEST_F(LadderProgramsGpu, HistogramCountsAndDrawsAFile) {
    const support::ScratchFolder folder;
    app::writeFile(folder / "text", std::string("aaa\r\n\0\xff", 7));
    const app::Json counts = runForJson({"histogram", folder / "text"})["counts"];
    EXPECT_EQ((std::vector<int>{counts['a'], counts['\r'], counts[0], counts[255], counts['b']}),
              (std::vector<int>{3, 1, 1, 1, 0}));
    const std::string out = runProgram({"histogram", folder / "text"}).out;
    EXPECT_TRUE(has(out, " 3 |" + std::string(50, '#') + "\n"));
    EXPECT_TRUE(has(out, "Commonest byte: 97 ('a'), 3 times"));

    app::writeFile(folder / "empty", "");
    EXPECT_TRUE(has(runProgram({"histogram", folder / "empty"}).out, "no bytes to draw"));
}

TEST(LadderPrograms, HistogramRefusesWhatItCannotRead) {
    EXPECT_TRUE(refuses({"histogram", "/no/such/file"}, 2, "No such file"));
    EXPECT_TRUE(refuses({"histogram", "/"}, 2, "directory"));
    EXPECT_TRUE(refuses({"histogram", "--fill", "256"}, 2, "limit is 255"));
}

TEST_F(LadderProgramsGpu, ReductionsMinimalProgramPrintsTheSum) {
    EXPECT_EQ(runProgram({"reduction-minimal"}).out, "The sum is 275000, and should be 275000\n");
}

TEST(LadderPrograms, SortAndSparseRefuseWhatTheyCannotIndex) {
    EXPECT_TRUE(refuses({"sort", "--size", "4000000001"}, 2, "limit is 4000000000"));
    EXPECT_TRUE(refuses({"sparse", "--size", "100000001"}, 2, "limit is 100000000"));
    EXPECT_TRUE(refuses({"sparse", "--matrix", "dense"}, 2, "--matrix"));
}

TEST(LadderPrograms, SortRefusesToStandInForTheSystemsSort) {
    const support::Outcome outcome =
        support::run({{"/bin/sh", "-c", "echo b a | sort"}, {{"PATH", PRIMER_BIN_DIR}}});
    EXPECT_EQ(outcome.code, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err.find("end of PATH"), std::string::npos) << outcome.err;
}

TEST_F(LadderProgramsGpu, SortMovesValues) {
    const app::Json json = runForJson({"sort", "--size", "99", "--values"});
    EXPECT_EQ(json["values"], true);
    EXPECT_EQ(json["passed"], true);
}

TEST_F(LadderProgramsGpu, SparseRunsEllOnlyWhereTheRowsAreEven) {
    const app::Json banded = runForJson({"sparse", "--size", "100", "--matrix", "banded"});
    EXPECT_EQ(banded["nonzeros"], 17 * 100 - 8 * 9);
    EXPECT_EQ(banded["results"].size(), 4U);
    EXPECT_EQ(banded["passed"], true);
    EXPECT_TRUE(refuses({"sparse", "--size", "100", "--variant", "ell"}, 1, "slots for each"));
}

TEST_F(LadderProgramsGpu, SoftmaxTakesAShape) {
    EXPECT_EQ(runForJson({"softmax", "--size", "3x1k"})["size"], (app::Json{3, 1000}));
    EXPECT_TRUE(refuses({"softmax", "--size", "2x3x4"}, 2, "--size"));
}

TEST_F(LadderProgramsGpu, StreamsListsEveryVariantAsRunOrSkipped) {
    const app::Json json = runForJson({"streams", "--size", "1001"});
    EXPECT_EQ(json["results"].size() + json.value("skipped", app::Json::array()).size(), 5U);
    EXPECT_EQ(runForJson({"streams", "--size", "9", "--variant", "pinned"})["results"].size(), 1U);
    EXPECT_EQ(runForJson({"streams", "--variant", "launches"})["results"].size(), 1U);
}

TEST_F(LadderProgramsGpu, StreamsDrawsOneBarPerStep) {
    const support::ScratchFolder folder;
    const Arguments command{"streams", "--size", "1Mi",           "--variant",
                            "pinned",  "--plot", folder / "t.svg"};
    EXPECT_TRUE(
        refuses({"streams", "--variant", "graph", "--plot", folder / "t.svg"}, 2, "--plot"));
    if (kEmulated) {
        EXPECT_TRUE(refuses(command, 1, "needs a GPU"));
        return;
    }
    ASSERT_TRUE(endsWell(runProgram(command)));
    EXPECT_EQ(countOf(app::readFileIfPresent(folder / "t.svg"), "<rect class='step'"), 3U);
}

#ifdef PRIMER_HAS_TENSOR_CORES
TEST(LadderPrograms, TheTensorCoreSamplesRefuseBadShapes) {
    EXPECT_TRUE(refuses({"tensorMatmul", "--size", "1x2Gix1"}, 2, "limit on each side"));
    EXPECT_TRUE(refuses({"attention", "--width", "96"}, 2, "--width"));
    EXPECT_TRUE(refuses({"attention", "--heads", "0"}, 2, "too small"));
    EXPECT_TRUE(refuses({"attention", "--batch", "1e5", "--heads", "1e5"}, 2, "--batch times"));
}

TEST_F(LadderProgramsGpu, AttentionRefusesToStoreScoresThatDoNotFit) {
    EXPECT_TRUE(refuses({"attention", "--size", "400k", "--batch", "1", "--heads", "1", "--width",
                         "64", "--variant", "unfused"},
                        1, "it stores the scores"));
}
#endif

}  // namespace
}  // namespace primer::test
