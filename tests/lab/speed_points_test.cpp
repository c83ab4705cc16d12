// A lab's bench in lab.json, and its points in a marks folder. Nothing here is timed.
#include "classroom.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/marking/feedback.hpp"

namespace primer::test {
namespace {

const std::string kBench = R"({"values": {"n": 1000000},
    "stated": {"rate": 250, "gpu": "A *card*"},
    "bands": [{"ratio": 0.5, "points": 1}, {"ratio": 0.8, "points": 3}]})";

class SpeedPoints : public Classroom {
protected:
    SpeedPoints() {
        desk.write("lab/solution.cu", "void scale() {}");
        desk.write("class/ann_1_1_scale.cu", "10 x0.6");
        desk.write("class/bob_2_2_scale.cu", "10 x1.2");
        desk.write("class/cy_3_3_scale.cu", "10 x0.4999");
        desk.write("class/di_4_4_scale.cu", "6");
    }

    void setBench(const std::string& bench = kBench) const {
        app::Json json = app::readJson(desk / "lab/lab.json");
        json["bench"] = app::Json::parse(bench);
        desk.write("lab/lab.json", json.dump());
    }

    std::string complaintAbout(const std::string& part, const std::string& replacement) const {
        setBench(edited(kBench, part, replacement));
        return refusalOf([&] { lab::loadLab(desk / "lab"); });
    }

    const lab::GradingChoices withGpu{{}, true};
    const lab::GradingChoices regradeWithGpu{{}, true, true};
    const Arguments untimedScores{"ann (1) 10", "bob (2) 10", "cy (3) 10", "di (4) 6"};
    const Arguments timedScores{"ann (1) 11", "bob (2) 13", "cy (3) 10", "di (4) 6"};
};

TEST_F(SpeedPoints, NeedASoundBench) {
    EXPECT_TRUE(has(complaintAbout("0.8", "0.5"), "bench.bands[1] must have a higher ratio"));
    EXPECT_TRUE(has(complaintAbout("3}", "1}"), "more points than the band before it"));
    EXPECT_TRUE(has(complaintAbout("1000000", "[1, 9]"), "bench.values.n must be one number"));
    EXPECT_TRUE(has(complaintAbout(R"("n": 1000000)", ""), R"(bench.values needs "n")"));
    EXPECT_TRUE(has(complaintAbout(R"(, "gpu": "A *card*")", ""), R"(bench.stated needs "gpu")"));
    EXPECT_TRUE(has(complaintAbout("bands", "band"), R"(unknown key "band")"));
    EXPECT_TRUE(has(complaintAbout(R"("stated")", R"("flops": [2, "m"], "stated")"),
                    "bench.flops[1] must be a number, or the name of"));
}

TEST_F(SpeedPoints, AreShownInTheHandout) {
    setBench();
    const std::string rules = lab::rulesAsMarkdown(lab::loadLab(desk / "lab"));
    EXPECT_TRUE(has(rules, "`n` = 1000000"));
    EXPECT_TRUE(has(rules, "250 GB/s on this card: A \\*card\\*."));
    EXPECT_TRUE(has(rules, "| At least 0.5 | 1 |\n| At least 0.8 | 3 |\n"));
}

TEST_F(SpeedPoints, WarnOfAHandoutWithNoStatedRate) {
    setBench(R"({"values": {"n": 1000000}})");
    desk.write("lab/README.md", "# Scale");
    desk.write("lab/starter.cu", "");
    EXPECT_TRUE(exits(desk.lab({"start", "./lab", "handout"}), 0, "the bench states no rate"));
    EXPECT_TRUE(has(desk.read("handout/README.md"), "No points depend on it."));
}

TEST_F(SpeedPoints, FollowTheBandsAndMakeALeaderboard) {
    setBench();
    const lab::Results results = grade("class", withGpu);
    EXPECT_EQ(scoresIn(results), timedScores);
    EXPECT_TRUE(has(lab::summaryOf(results), "The mean is 10.0 of 13, and 1 got full marks"));
    EXPECT_TRUE(has(desk.read("marks/feedback/ann (1).txt"), "SLOW  1/3  speed (0.60 times"));
    EXPECT_TRUE(has(desk.read("marks/feedback/di (4).txt"), "passes every case is timed"));

    grade("class", withGpu);
    EXPECT_EQ(markedNow, 0);
    const Arguments lines = lab::linesOf(desk.read("marks/leaderboard.csv"));
    ASSERT_EQ(lines.size(), 4U);
    EXPECT_EQ(lines[1], R"(1,"bob","2",1.20,3,833.3,120.0,"GB/s",12.0,"A card")");
    EXPECT_TRUE(has(lines[3], R"(3,"cy","3",0.49,0,)"));
    EXPECT_EQ(exported("Student,ID,Lab\nPoints Possible,,13\nB,2,\n"),
              "Student,ID,Lab\nPoints Possible,,13\nB,2,13\n");
}

TEST_F(SpeedPoints, AreNotAssessedWithoutAGpu) {
    setBench();
    const lab::Results results = grade();
    const std::string notAssessed = "Speed, worth 3 points more, is not assessed";
    EXPECT_EQ(scoresIn(results), untimedScores);
    EXPECT_TRUE(has(lab::summaryOf(results), "of 10, and 3 got full marks.\n" + notAssessed));
    EXPECT_TRUE(has(desk.read("marks/feedback/ann (1).txt"), notAssessed));
    EXPECT_TRUE(has(desk.read("marks/feedback/ann (1).txt"), "Score: 10 of 10"));
    EXPECT_TRUE(has(desk.read("marks/grades.csv"), ",not assessed\r\n"));
    EXPECT_FALSE(fs::exists(desk / "marks/leaderboard.csv"));

    const std::string book = "Student,ID,Lab\nPoints Possible,,13\nB,2,";
    EXPECT_TRUE(exits(exportTo(book), 2, "because speed was not assessed"));
    EXPECT_EQ(exported(book, {"--out-of", "13"}), book + "13\n");
    EXPECT_TRUE(has(said, notAssessed));
}

TEST_F(SpeedPoints, ComeAndGoWithARegradeAndAreNeverCalledLost) {
    setBench();
    grade();
    grade("class", regradeWithGpu);
    EXPECT_EQ(movedNow, (Arguments{"ann (1): 10 -> 11", "bob (2): 10 -> 13"}));
    const lab::Results results = grade("class", {{}, false, true});
    EXPECT_EQ(scoresIn(results), untimedScores);
    EXPECT_EQ(movedNow, Arguments{});
    EXPECT_FALSE(fs::exists(desk / "marks/leaderboard.csv"));
}

TEST_F(SpeedPoints, LeaveTheTotalOfAFolderThatWasBegunWithoutThem) {
    grade("class", withGpu, 2);
    setBench();
    const lab::Results results = grade("class", withGpu);
    EXPECT_EQ(markedNow, 2);
    EXPECT_EQ(scoresIn(results), untimedScores);
    EXPECT_EQ(results.config.maxScore, 10);
    EXPECT_FALSE(results.config.hasOlderMarks);
    EXPECT_EQ(scoresIn(grade("class", regradeWithGpu)), timedScores);
}

TEST_F(SpeedPoints, AreNotMixedAfterTheBandsOrTheSolutionChange) {
    setBench();
    grade("class", withGpu);
    setBench(edited(kBench, "250", "300"));
    desk.write("lab/solution.cu", "void scale() {}  // a comment");
    EXPECT_EQ(scoresIn(grade("class", withGpu)), timedScores);

    desk.write("lab/solution.cu", "void scale() { faster(); }");
    EXPECT_TRUE(has(refusalOf([&] { grade("class", withGpu); }), "bench or solution changed"));
    desk.write("lab/solution.cu", "void scale() {}");
    setBench(edited(kBench, "0.5", "0.7"));
    EXPECT_TRUE(has(refusalOf([&] { grade("class", withGpu); }), "bench or solution changed"));
    grade("class", regradeWithGpu);
    EXPECT_EQ(movedNow, Arguments{"ann (1): 11 -> 10"});
}

TEST(LabBench, SaysAtOnceWhyItCannotTime) {
    const Desk desk;
    desk.lab({"start", "saxpy", "saxpy"});
    EXPECT_TRUE(exits(desk.lab({"bench", "saxpy"}), 2, "is not about speed"));
}

}  // namespace
}  // namespace primer::test
