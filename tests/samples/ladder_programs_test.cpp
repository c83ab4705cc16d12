// The command lines of transpose, matrixMul and histogram.
#include "app/files.hpp"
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
    EXPECT_TRUE(refuses({"matrixMul", "--size", "1x1x2Gi"}, 2, "limit on the depth"));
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

}  // namespace
}  // namespace primer::test
