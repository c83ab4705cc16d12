#include "app/sizes.hpp"

#include <gtest/gtest.h>

#include <map>

#include "app/errors.hpp"
#include "app/random.hpp"

namespace primer::test {
namespace {

TEST(Sizes, ReadsWhatPeopleType) {
    const std::map<std::string, uint64_t> sizes{{"1000000", 1000000},
                                                {"1e6", 1000000},
                                                {"2.5E+3", 2500},
                                                {"64M", 64000000},
                                                {"64mb", 64000000},
                                                {"256Mi", 1 << 28},
                                                {"1GiB", 1 << 30},
                                                {"1.5 Ki", 1536},
                                                {"010", 10},
                                                {"3G", 3000000000},
                                                {"9223372036854775807", INT64_MAX}};
    for (const auto& [text, size] : sizes) EXPECT_EQ(app::parseSize(text), size) << text;
}

TEST(Sizes, RefusesTheRest) {
    for (const char* text :
         {"", "0", "-1", "abc", "12x", "1.5", "1e", "e3", "1e-3", "0x10", "nan", "inf", "1,000",
          "1e19", "1e99999", "9223372036854775808", "18446744073709551617", "17179869184Gi"}) {
        EXPECT_THROW(app::parseSize(text), app::UsageError) << text;
    }
}

TEST(Sizes, LosesNoBitOfAnyNumber) {
    app::RandomEngine engine(1);
    for (int trial = 0; trial < 1000; ++trial) {
        const uint64_t size = engine() >> (1 + trial % 63);
        EXPECT_EQ(app::parseSize(std::to_string(size), 0), size);
    }
}

TEST(Sizes, ReadsDimensions) {
    EXPECT_EQ(app::parseDimensions("--t", "4X4x2", 3), (std::vector<uint64_t>{4, 4, 2}));
    for (const char* text : {"", "8x", "x8", "8x0", "1x1x1x1"}) {
        EXPECT_THROW(app::parseDimensions("--t", text, 3), app::UsageError) << text;
    }
}

}  // namespace
}  // namespace primer::test
