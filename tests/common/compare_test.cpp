#include "primer/compare.hpp"

#include <gtest/gtest.h>

#include <cstdint>

namespace primer::test {
namespace {

using Floats = std::vector<float>;

TEST(Compare, NamesTheFirstBadIndexAndBothValues) {
    EXPECT_EQ(compare(Floats{1, 2.5F, 9}, Floats{1, 2, 3}).message,
              "first wrong value at index 1: got 2.5, expected 2");
    EXPECT_EQ(compare(std::vector<uint8_t>{65}, std::vector<uint8_t>{66}).message,
              "first wrong value at index 0: got 65, expected 66");
}

TEST(Compare, NanNeverPasses) {
    for (const double tolerance : {0.0, 1e30, double{INFINITY}}) {
        EXPECT_FALSE(compare(Floats{NAN}, Floats{1}, tolerance).passed);
        EXPECT_FALSE(compare(Floats{1}, Floats{NAN}, tolerance).passed);
        EXPECT_FALSE(compare(Floats{NAN}, Floats{NAN}, tolerance).passed);
    }
}

TEST(Compare, HonoursTheToleranceAndTheLength) {
    EXPECT_TRUE(compare(Floats{1.25F}, Floats{1}, 0.25).passed);
    EXPECT_FALSE(compare(Floats{1.25F}, Floats{1}, 0.24).passed);
    EXPECT_FALSE(compare(Floats{1}, Floats{1, 2}).passed);
    EXPECT_FALSE(
        compare(std::vector<uint64_t>{UINT64_MAX}, std::vector<uint64_t>{UINT64_MAX - 1}).passed);
}

}  // namespace
}  // namespace primer::test
