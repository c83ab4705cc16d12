// A student's folder and a grading folder, as the first format wrote them. They must keep opening.
#include "desk.hpp"

namespace primer::test {
namespace {

TEST(StoredFolders, OfSchema1OpenWhole) {
    const Desk desk;
    fs::copy(PRIMER_SOURCE_DIR "/tests/lab/data/schema1", desk / "", fs::copy_options::recursive);
    EXPECT_TRUE(exits(desk.lab({"check", "handout", "--no-gpu"}), 0, "Score: 10 of 10"));
    EXPECT_TRUE(exits(desk.lab({"hint", "handout"}), 0, "Hint 2 of 2"));

    const app::Json grading =
        desk.json({"grade", "handout/.lab", "class", "--out", "marks", "--no-sandbox"});
    EXPECT_EQ(grading["seed"], 3);
    EXPECT_EQ(grading["to_grade"], 0);
    EXPECT_EQ(studentIn(grading, "student")["points"], (app::Json{0, 4, 0}));
}

}  // namespace
}  // namespace primer::test
