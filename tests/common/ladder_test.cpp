#include "app/ladder.hpp"

#include "support/gpu_test.hpp"

namespace primer::test {
namespace {

using LadderGpu = GpuTest;

TEST_F(LadderGpu, AWrongResultFailsTheRunAndIsNotTimed) {
    app::Report report("test", true);
    app::Ladder ladder(report, app::selectDevice(0), {1e6});
    int launches = 0;
    ladder.climb("broken", [&] { ++launches; }, [] { return mismatch(7, 1, 2); });
    EXPECT_EQ(launches, 1);
    EXPECT_STREQ(report.outcome(), "FAIL");
    EXPECT_EQ(report.object()["results"][0],
              (app::Json{{"variant", "broken"},
                         {"passed", false},
                         {"error", "first wrong value at index 7: got 1, expected 2"}}));
}

}  // namespace
}  // namespace primer::test
