// What a marks folder makes of several runs: later batches, late work and regrading.
#include "classroom.hpp"

namespace primer::test {
namespace {

class MarksFolder : public Classroom {
protected:
    static lab::GradingChoices regrading() {
        lab::GradingChoices choices;
        choices.regrade = true;
        return choices;
    }

    static lab::GradingChoices penalising(const std::string& percent,
                                          const std::string& due = "none") {
        lab::GradingChoices choices;
        choices.latePenalty = lab::parseLatePenalty(percent);
        choices.due = lab::parseDue(due);
        return choices;
    }
};

TEST_F(MarksFolder, StopsCountingANameWhoseFileIsGone) {
    desk.write("class/a.cu", "10");
    desk.write("class/work/scale.cu", "0");
    grade();
    fs::rename(desk / "class/work", desk / "class/b");
    const lab::Results results = grade();
    EXPECT_EQ(scoresIn(results), (Arguments{"a 10", "b 0", "work removed"}));
    EXPECT_TRUE(has(lab::summaryOf(results), "2 of 2 students are graded. The mean is 5.0"));
    EXPECT_FALSE(has(lab::summaryOf(results), "The same code"));

    fs::rename(desk / "class/b", desk / "class/work");
    EXPECT_EQ(scoresIn(grade()), (Arguments{"a 10", "work 0", "b removed"}));
    EXPECT_EQ(markedNow, 0);
    fs::remove(desk / "marks/records/b.json");
    EXPECT_EQ(grade().grades.size(), 2U);
}

TEST_F(MarksFolder, KeepsAStudentWithAnIdWhomALaterDownloadLacks) {
    desk.write("class/a_1_10_scale.cu", "10");
    grade();
    fs::remove(desk / "class/a_1_10_scale.cu");
    desk.write("class/b_2_11_scale.cu", "6");
    EXPECT_EQ(scoresIn(grade()), (Arguments{"b (2) 6", "a (1) 10"}));
}

TEST_F(MarksFolder, CountsTheLatestOrMendedWorkWhicheverBatchComesLast) {
    desk.write("class/a_1_10_scale.cu", "2");
    desk.write("class/b_2_11_scale.rar", "");
    desk.write("late/a_LATE_1_20_scale-1.cu", "10");
    desk.write("late/b_2_11_scale.cu", "6 scale()");
    grade();
    grade("late");
    EXPECT_EQ(replacedNow, Arguments{});
    EXPECT_EQ(scoresIn(grade()), (Arguments{"a (1) 10", "b (2) 6"}));
}

TEST_F(MarksFolder, SaysWhoseWorkIsReplacedWhereNamesDoNotShowWhichIsLater) {
    desk.write("class/A_1_assignsubmission_file/scale.cu", "10");
    desk.write("class/B_2_assignsubmission_file/scale.cu", "6");
    desk.write("again/A_1_assignsubmission_file/scale.cu", "2");
    desk.write("again/B_2_assignsubmission_file/scale.cu", "6");
    grade();
    EXPECT_EQ(scoresIn(grade("again")), (Arguments{"A (1) 2", "B (2) 6"}));
    EXPECT_EQ(replacedNow, Arguments{"A (1)"});
    grade("again");
    EXPECT_EQ(replacedNow, Arguments{});
}

TEST_F(MarksFolder, KeepsAResubmissionWhenAnEarlierBatchIsGradedAgain) {
    const auto handIn = [&](const std::string& batch, const std::string& answer) {
        desk.write(batch + "/A_1_assignsubmission_file/scale.cu", answer);
        return scoresIn(grade(batch));
    };
    handIn("class", "2");
    handIn("again", "6");
    EXPECT_EQ(handIn("last", "10"), Arguments{"A (1) 10"});
    EXPECT_EQ(scoresIn(grade("class", penalising("10"))), Arguments{"A (1) 10"});
    EXPECT_EQ(scoresIn(grade("last", regrading())), Arguments{"A (1) 10"});
    EXPECT_EQ(scoresIn(grade("again", regrading())), Arguments{"A (1) 10"});

    // A fresh download still has what the instructor has corrected. A new one may reuse a name.
    EXPECT_EQ(handIn("fresh", "2"), Arguments{"A (1) 10"});
    EXPECT_EQ(handIn("class", "6 + x"), Arguments{"A (1) 6"});
}

TEST_F(MarksFolder, NamesTheBatchesThatARegradeLeavesOut) {
    desk.write("class/a.cu", "10");
    desk.write("late/b.cu", "6");
    grade();
    grade("late");
    EXPECT_TRUE(has(lab::batchesNotRegraded(grade("class", regrading())),
                    "these batches:\n  " + fs::canonical(desk / "late").string() + "\n"));
}

TEST_F(MarksFolder, GradesAgainWhenOnlyAHeaderHasChanged) {
    desk.write("class/a/scale.cu", "10\n#include \"a.h\"");
    desk.write("class/a/a.h", "first");
    grade();
    desk.write("class/a/a.h", "second");
    grade();
    EXPECT_EQ(markedNow, 1);
}

TEST_F(MarksFolder, FlagsTheSameCodeButNotTheStarter) {
    desk.write("lab/starter.cu", "0 // to do");
    desk.write("class/a.cu", "10 + x // mine");
    for (const char* name : {"class/b.cu", "class/c.cu"}) desk.write(name, "0");
    desk.write("late/d.cu", "10+x /* also mine */");
    grade();
    const lab::Results results = grade("late");
    EXPECT_TRUE(has(lab::summaryOf(results), "ignoring comments and spacing:\n  d, a\n"));
    EXPECT_EQ(results.grades.at(1).sameAs, Arguments{"d"});
    EXPECT_EQ(results.grades.at(2).sameAs, Arguments{});
}

TEST_F(MarksFolder, KeepsALatePenaltyUntilItIsChanged) {
    desk.write("class/a_1_10_scale.cu", "6");
    desk.write("class/b_LATE_2_11_scale.cu", "6");
    grade();
    const std::string feedback = desk.read("marks/feedback/b (2).txt");
    grade("class", penalising("12.5%"));
    EXPECT_EQ(markedNow, 0);
    EXPECT_EQ(scoresIn(grade()), (Arguments{"a (1) 6", "b (2) 5.25"}));
    EXPECT_EQ(desk.read("marks/feedback/b (2).txt"),
              feedback + "\nFinal score: 5.25, after a late penalty of 12.5%\n");
    EXPECT_EQ(scoresIn(grade("class", penalising("0"))).at(1), "b (2) 6");
    EXPECT_EQ(desk.read("marks/feedback/b (2).txt"), feedback);
    for (const std::string bad : {"101", "-5", "ten", ""})
        EXPECT_TRUE(has(refusalOf([&] { penalising(bad); }), "from 0 to 100"));
}

TEST_F(MarksFolder, NeedsADueTimeWhereNamesHaveOnlyTheTimeOfSubmission) {
    desk.write("class/Lab_a_attempt_2024-09-24-17-00-59_scale.cu", "10");
    desk.write("class/Lab_b_attempt_2024-09-24-17-01-00_scale.cu", "10");
    EXPECT_TRUE(has(lab::summaryOf(grade("class", penalising("10"))), "give --due"));
    EXPECT_EQ(scoresIn(grade("class", penalising("10", "2024-09-24 17:00"))),
              (Arguments{"a 10", "b 9"}));
    EXPECT_EQ(scoresIn(grade("class", penalising("10", "2024-09-24"))),
              (Arguments{"a 10", "b 10"}));
    EXPECT_TRUE(has(refusalOf([] { penalising("10", "01/02/2024"); }), "--due takes"));
    EXPECT_TRUE(has(refusalOf([] { penalising("10", "2023-02-29"); }), "takes a real time"));
    EXPECT_EQ(lab::parseDue("2024-02-29"), "2024-02-29 23:59:59");
    EXPECT_EQ(lab::parseDue("2024-02-29T09:05"), "2024-02-29 09:05:59");
    for (const char* wrong : {"", "2024-02-29 24:00", "2024-02-29 17:00 PM", "24-02-29"})
        EXPECT_TRUE(has(refusalOf([&] { lab::parseDue(wrong); }), "--due takes")) << wrong;
}

TEST_F(MarksFolder, GoesOnWithARegradeThatWasStopped) {
    desk.write("class/a.cu", "6");
    desk.write("class/b.cu", "10");
    desk.write("class/c.cu", "2");
    const uint64_t seed = grade().config.seed;
    checkersBonus = 4;
    EXPECT_EQ(scoresIn(grade("class", regrading(), 1)),
              (Arguments{"a 10", "b pending", "c pending"}));
    EXPECT_EQ(movedNow, Arguments{"a: 6 -> 10"});
    const lab::Results results = grade("class", regrading());
    EXPECT_EQ(markedNow, 2);
    EXPECT_EQ(results.config.seed, seed);
    EXPECT_EQ(movedNow, Arguments{"c: 2 -> 6"});
    grade("class", regrading());
    EXPECT_EQ(movedNow, Arguments{});
    EXPECT_EQ(markedNow, 3);
}

TEST_F(MarksFolder, LetsNoMarkFromAnEarlierFormOfTheLabStand) {
    desk.write("class/a.cu", "10");
    desk.write("late/b.cu", "6");
    grade();
    grade("late");
    desk.write("lab/reference.cpp", desk.read("lab/reference.cpp") + "// fixed\n");
    EXPECT_TRUE(has(refusalOf([&] { grade(); }), "give --regrade"));
    const lab::Results results = grade("class", regrading());
    EXPECT_EQ(scoresIn(results), (Arguments{"a 10", "b pending"}));
    EXPECT_TRUE(has(lab::summaryOf(results), "Pending until you grade their batch again:\n  b: "));
    EXPECT_EQ(scoresIn(grade("late", regrading())), (Arguments{"b 6", "a 10"}));
}

TEST_F(MarksFolder, ChargesNothingForTheSameCodeHandedInAgainLate) {
    const std::string early = "_attempt_2024-09-24-09-00-00_scale.cu";
    const std::string late = "_attempt_2024-09-26-09-00-00_scale.cu";
    for (const char* name : {"a", "b"}) desk.write("class/Lab_" + (name + early), "10");
    desk.write("class/Lab_a" + late, "10  // with a report");
    desk.write("class/Lab_b" + late, "10 + x");
    EXPECT_EQ(scoresIn(grade("class", penalising("50", "2024-09-25"))), (Arguments{"a 10", "b 5"}));
}

TEST_F(MarksFolder, FindsTheSameCodeOnTimeInAnotherBatchInEitherOrder) {
    desk.write("class/a_1_10_scale.cu", "10");
    desk.write("class/b_2_11_scale.cu", "6");
    desk.write("late/a_LATE_1_20_scale-1.cu", "10");
    desk.write("late/b_LATE_2_21_scale-1.cu", "10");
    for (const auto& [first, second] : {std::pair("class", "late"), std::pair("late", "class")}) {
        fs::remove_all(desk / "marks");
        grade(first, penalising("50"));
        EXPECT_EQ(scoresIn(grade(second)), (Arguments{"a (1) 10", "b (2) 5"})) << first;
    }
}

TEST_F(MarksFolder, IsPrivateUntilItsOwnerSharesIt) {
    const auto isPrivate = [&](const char* name) {
        const fs::perms others = fs::perms::group_all | fs::perms::others_all;
        return (fs::status(desk / name).permissions() & others) == fs::perms::none;
    };
    desk.write("class/a.cu", "10");
    grade();
    EXPECT_TRUE(isPrivate("marks"));
    ASSERT_TRUE(exits(desk.run({"chmod", "-R", "g+rwX", "marks"}), 0));
    desk.write("class/b.cu", "6");
    grade();
    for (const char* name : {"marks", "marks/records/b.json", "marks/feedback/b.txt"})
        EXPECT_FALSE(isPrivate(name)) << name;

    fs::remove_all(desk / "marks");
    desk.write("marks/syllabus.txt", "");
    fs::permissions(desk / "marks", fs::perms::group_read, fs::perm_options::add);
    grade();
    EXPECT_FALSE(isPrivate("marks"));
    for (const char* name :
         {"marks/grades.csv", "marks/run.json", "marks/feedback", "marks/records"})
        EXPECT_TRUE(isPrivate(name)) << name;
}

TEST_F(MarksFolder, KeepsCommentsThatAreAddedToFeedback) {
    desk.write("class/a_LATE_1_10_scale.cu", "6");
    grade("class", penalising("50"));
    desk.write("marks/feedback/a (1).txt", desk.read("marks/feedback/a (1).txt") + "Well tried.\n");
    grade("class", penalising("0"));
    EXPECT_TRUE(has(desk.read("marks/feedback/a (1).txt"), "Score: 6 of 10\nWell tried.\n"));
    grade("class", regrading());
    EXPECT_TRUE(has(desk.read("marks/records/a (1).json"), "Well tried."));
}

TEST_F(MarksFolder, NamesADamagedRecordAndDropsNobody) {
    desk.write("class/a.cu", "10");
    desk.write("late/b.cu", "6");
    grade();
    desk.write("marks/records/a.json", "{\"schema\": 2, \"stud");
    EXPECT_TRUE(has(refusalOf([&] { grade("late"); }), "records/a.json is damaged"));
}

}  // namespace
}  // namespace primer::test
