// The diagnosis of each way that a result can be wrong.
#include "lab/marking/findings.hpp"

#include <functional>

#include "support/programs.hpp"

namespace primer::test {
namespace {

constexpr double kUnwritten = -7777;
const lab::Launch kFlat{{4, 1, 1}, {64, 1, 1}};
const lab::Launch kTiles{{2, 2, 1}, {4, 4, 1}};

double rightAt(size_t cell) {
    return 1.5 + static_cast<double>(cell * cell % 97);
}

lab::Finding diagnose(const std::vector<size_t>& shape, const std::optional<lab::Launch>& launch,
                      const std::function<double(size_t)>& gotAt) {
    const lab::Argument argument{"out", &lab::kElementTypes[3], lab::Argument::Use::Out, {},
                                 {},    harness::Memory::Device};
    const std::vector<double> before(shape.size() == 1 ? shape[0] : shape[0] * shape[1],
                                     kUnwritten);
    std::vector<double> got;
    std::vector<double> expected;
    for (size_t cell = 0; cell < before.size(); ++cell) {
        got.push_back(gotAt(cell));
        expected.push_back(rightAt(cell));
    }
    return lab::diagnoseValues({argument, shape, before, got, expected, {1e-6}}, launch)
        .value_or(lab::Finding{"right", ""});
}

// Of a vector of 200 that is right except where `isWrong` says.
std::string diagnoseWhere(const std::function<bool(size_t)>& isWrong, double value) {
    return diagnose({200}, kFlat, [&](size_t i) { return isWrong(i) ? value : rightAt(i); })
        .diagnosis;
}

std::string diagnoseAll(const std::function<double(size_t)>& gotAt) {
    return diagnose({200}, kFlat, gotAt).diagnosis;
}

TEST(Patterns, ShowEveryDigitOfLargeIntegersAndSeeNoFactorInThem) {
    const lab::Argument argument{"out", &lab::kElementTypes[0], lab::Argument::Use::Out, {},
                                 {},    harness::Memory::Device};
    const std::vector<size_t> shape{200};
    const std::vector<double> before(200, kUnwritten);
    const std::vector<double> got(200, 2'000'000'001);
    const std::vector<double> expected(200, 2'000'000'003);
    const lab::Finding finding =
        lab::diagnoseValues({argument, shape, before, got, expected, {}}, kFlat)
            .value_or(lab::Finding{"right", ""});
    EXPECT_EQ(finding.diagnosis, "too-small");
    EXPECT_TRUE(has(finding.evidence, "out[0] is 2000000001, and should be 2000000003"));
}

TEST(Patterns, DoNotAskALaunchOfOneThreadToRoundUp) {
    const lab::Finding finding = diagnose({200}, lab::Launch{{1, 1, 1}, {1, 1, 1}}, [](size_t i) {
        return i == 0 ? rightAt(i) : kUnwritten;
    });
    EXPECT_TRUE(has(finding.reason, "threads for only 1 of the 200 elements"));
    EXPECT_FALSE(app::contains(finding.reason, "round"));
}

TEST(Patterns, TellWhereAVectorIsWrong) {
    EXPECT_EQ(diagnoseWhere([](size_t) { return false; }, 0), "right");
    EXPECT_EQ(diagnoseWhere([](size_t) { return true; }, kUnwritten), "nothing-written");
    EXPECT_EQ(diagnoseWhere([](size_t i) { return i >= 64; }, kUnwritten), "first-block-only");
    EXPECT_EQ(diagnoseWhere([](size_t i) { return i >= 192; }, kUnwritten), "tail-missing");
    EXPECT_EQ(diagnoseWhere([](size_t i) { return i % 2 == 0; }, kUnwritten), "cells-skipped");
    EXPECT_EQ(diagnoseWhere([](size_t i) { return i == 0 || i == 199; }, 0), "ends-wrong");
    EXPECT_EQ(diagnoseWhere([](size_t i) { return i % 64 == 63; }, 0), "block-edges-wrong");
    EXPECT_EQ(diagnoseWhere([](size_t i) { return i == 100; }, std::nan("")), "not-a-number");
    EXPECT_EQ(diagnoseWhere([](size_t i) { return i == 100; }, 0), "too-small");
    EXPECT_EQ(diagnoseWhere([](size_t i) { return i == 100; }, 1000), "too-large");
    EXPECT_EQ(diagnose({230}, kFlat, [](size_t i) { return i >= 192 ? 0 : rightAt(i); }).diagnosis,
              "last-block-wrong");
}

TEST(Patterns, TellHowAVectorIsWrong) {
    EXPECT_EQ(diagnoseAll([](size_t i) { return rightAt(i) * (1 + 1e-7); }), "right");
    EXPECT_EQ(diagnoseAll([](size_t i) { return kUnwritten + rightAt(i); }), "not-zeroed");
    EXPECT_EQ(diagnoseAll([](size_t i) { return (i < 50 ? 0 : kUnwritten) + rightAt(i); }),
              "bytes-not-elements");
    EXPECT_EQ(diagnoseAll([](size_t i) { return rightAt(i) * (1 + 4e-6); }), "nearly-right");
    EXPECT_EQ(diagnoseAll([](size_t i) { return rightAt(i + 1); }), "shifted");
    EXPECT_EQ(diagnoseAll([](size_t i) { return std::floor(rightAt(i)); }), "rounded");
    EXPECT_EQ(diagnoseAll([](size_t i) { return rightAt(i) * 7 / 6; }), "scaled");
    EXPECT_EQ(diagnoseAll([](size_t) { return 40; }), "wrong-values");
}

TEST(Patterns, SeeSwappedRowsAndColumns) {
    EXPECT_EQ(
        diagnose({5, 7}, kTiles, [](size_t i) { return rightAt(i % 5 * 7 + i / 5); }).diagnosis,
        "rows-and-columns-swapped");
}

TEST(Patterns, MapTheWrongCellsOfAGrid) {
    const lab::Finding finding = diagnose({3, 6}, kTiles, [](size_t i) {
        return i == 7 ? 0 : i % 6 == 5 ? kUnwritten : rightAt(i);
    });
    EXPECT_TRUE(has(finding.evidence, "\n.....-\n.x...-\n.....-\n"));
    EXPECT_TRUE(has(finding.evidence, "row 1, column 1 of out is 0, and should be 50.5"));
}

TEST(Patterns, TellAShortGridFromAForgottenBlockIndex) {
    const auto firstTile = [](size_t i) { return i % 8 < 4 ? rightAt(i) : kUnwritten; };
    EXPECT_TRUE(has(diagnose({4, 8}, lab::Launch{{2, 1, 1}, {4, 4, 1}}, firstTile).reason,
                    "leaves out blockIdx"));
    EXPECT_TRUE(has(diagnose({4, 8}, lab::Launch{{1, 2, 1}, {4, 4, 1}}, firstTile).reason,
                    "x and y are swapped"));
}

TEST(Patterns, BlameAGridOnlyForWhatItShows) {
    const auto reasonFor = [](size_t across, size_t down, size_t columnsDone, size_t rowsDone) {
        return diagnose({30, 10}, lab::Launch{{across, down, 1}, {4, 4, 1}},
                        [&](size_t i) {
                            return i % 10 < columnsDone && i / 10 < rowsDone ? rightAt(i)
                                                                             : kUnwritten;
                        })
            .reason;
    };
    EXPECT_TRUE(has(reasonFor(2, 7, 8, 28), "rounds down"));
    EXPECT_TRUE(has(reasonFor(8, 3, 10, 12), "x and y are swapped"));
    EXPECT_TRUE(has(reasonFor(3, 3, 10, 12),
                    "12 x 12 cells (rows x columns), and the result is 30 x 10. Work out"));
    EXPECT_EQ(reasonFor(3, 8, 10, 29), "");
    const auto firstRow = [](size_t i) { return i < 10 ? rightAt(i) : kUnwritten; };
    EXPECT_TRUE(has(diagnose({30, 10}, lab::Launch{{1, 1, 1}, {16, 1, 1}}, firstRow).reason,
                    "one thread high"));
}

// The launch is reported by the submission's process, which may lie.
TEST(Patterns, FailAWrongResultWhateverTheLaunchIs) {
    for (unsigned bits = 0; bits < 729; ++bits) {
        lab::Launch launch;
        unsigned rest = bits;
        for (auto* sides : {&launch.grid, &launch.block}) {
            for (uint64_t& side : *sides) {
                side = std::array<uint64_t, 3>{0, 1, uint64_t{1} << 63}[rest % 3];
                rest /= 3;
            }
        }
        ASSERT_EQ(diagnose({10, 20}, launch, [](size_t) { return 40; }).diagnosis, "wrong-values");
    }
    EXPECT_EQ(diagnose({200}, std::nullopt, [](size_t) { return 40; }).diagnosis, "wrong-values");
}

}  // namespace
}  // namespace primer::test
