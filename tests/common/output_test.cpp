#include <cmath>

#include "app/plot.hpp"
#include "app/table.hpp"
#include "support/programs.hpp"

namespace primer::test {
namespace {

TEST(Table, AlignsText) {
    app::Table table({"name", "GB/s"});
    table.add({"naive", "7"});
    table.add({"cut"});
    EXPECT_EQ(table.text(), "  name    GB/s\n  naive      7\n  cut\n");
}

TEST(Table, KeepsMarkupAsText) {
    app::Table table({"h"});
    table.add({"a|<b>\n*"});
    EXPECT_EQ(lastLine(table.markdown()), R"(| a\|\<b\> \* |)");
}

TEST(Plot, KeepsMarkupAsTextAndDropsPointsItCannotShow) {
    const std::string svg = app::renderSvg(
        {"<script>&", "x", "y", {{"s", {{1, 10, "it's"}, {0, 1}, {5, NAN}, {100, 1000}}}}});
    EXPECT_TRUE(has(svg, "&#60;script&#62;&#38;"));
    EXPECT_TRUE(has(svg, "it&#39;s"));
    EXPECT_TRUE(has(svg, "points='75.0,560.0 790.0,45.0 '"));
}

TEST(Plot, DrawsAxesWithNoPoints) {
    const std::string svg = app::renderSvg({"empty", "x", "y", {}});
    EXPECT_TRUE(has(svg, "</svg>"));
    EXPECT_EQ(countOf(svg, "nan"), 0U);
}

}  // namespace
}  // namespace primer::test
