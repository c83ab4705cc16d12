// Batches that are graded by mistake: older ones, and those of other labs.
#include "classroom.hpp"

namespace primer::test {
namespace {

class Batches : public Classroom {
protected:
    Arguments undo(const Arguments& more = {}) {
        Arguments arguments{"undo", "marks"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        const support::Outcome outcome = desk.lab(arguments);
        said = outcome.out + outcome.err;
        return scoresIn(lab::MarksFolder(desk / "marks").results());
    }

    std::string refusalFor(const lab::FileSet& files) const {
        fs::remove_all(desk / "class");
        for (const auto& [name, content] : files) desk.write("class" / name, content);
        const lab::Lab scale = lab::loadLab(desk / "lab");
        return refusalOf(
            [&] { lab::refuseAnotherLabsBatch(lab::readBatch(desk / "class", scale), scale); });
    }

    const std::string moodle = "/A_1_assignsubmission_file/scale.cu";
};

TEST_F(Batches, FromMoodleAreOrderedByTheirFilesDates) {
    writeAged("new" + moodle, "10", 1);
    writeAged("old" + moodle, "2", 5);
    grade("new");
    EXPECT_EQ(scoresIn(grade("old")), Arguments{"A (1) 10"});
    EXPECT_EQ(outdatedNow, Arguments{"A (1)"});

    lab::GradingChoices forcing;
    forcing.force = true;
    EXPECT_EQ(scoresIn(grade("old", forcing)), Arguments{"A (1) 2"});
    EXPECT_EQ(movedNow, Arguments{"A (1): 10 -> 2"});
}

TEST_F(Batches, ReplaceNoAnswerWithAStarterOrAReport) {
    desk.write("lab/starter.cu", "0 // to do");
    desk.write("class/a_1_10_scale.cu", "10");
    desk.write("class/b_2_11_scale.cu", "6");
    grade();
    fs::remove_all(desk / "class");
    desk.write("class/a_1_20_scale-1.cu", "0");
    desk.write("class/b_2_21_report.pdf", "");
    EXPECT_EQ(scoresIn(grade()), (Arguments{"a (1) 10", "b (2) 6"}));
    EXPECT_EQ(outdatedNow.size(), 2U);
}

TEST_F(Batches, ReplaceNoAnswerWithAFileThatLacksTheFunction) {
    const std::string first = " - Sep 24, 2024 926 PM/";
    const std::string later = " - Sep 25, 2024 926 PM/";
    for (const char* name : {"1-9 - A", "2-9 - B", "3-9 - C", "4-9 - D"})
        desk.write("class/" + (name + first) + "answer.cu", "6 scale()");
    desk.write("class/1-9 - A" + later + "scale.cu", "");
    desk.write("class/2-9 - B" + first + "hello.cu", "0 hello()");
    desk.write("class/3-9 - C" + later + "scale.cu", "10\n#include \"own.h\"");
    desk.write("class/3-9 - C" + later + "own.h", "scale()");
    const Arguments scores{"A (1-9) 6", "B (2-9) 6", "C (3-9) 10", "D (4-9) 6"};
    EXPECT_EQ(scoresIn(grade()), scores);

    desk.write("again/4-9 - D" + later + "scale.cu", "0 hello()");
    EXPECT_EQ(scoresIn(grade("again")), scores);
    EXPECT_EQ(outdatedNow, Arguments{"D (4-9)"});
}

TEST_F(Batches, AreUndoneWithoutTheEarlierDownload) {
    desk.write("class" + moodle, "10");
    grade();
    const std::string feedback = desk.read("marks/feedback/A (1).txt") + "Well done.\n";
    desk.write("marks/feedback/A (1).txt", feedback);
    fs::remove_all(desk / "class");
    desk.write("wrong" + moodle, "0");
    desk.write("wrong/Stranger_2_assignsubmission_file/scale.cu", "6");
    grade("wrong");
    EXPECT_EQ(movedNow, Arguments{"A (1): 10 -> 0"});
    desk.write("email/b.cu", "2");
    grade("email");

    EXPECT_EQ(undo({"wrong/"}), (Arguments{"b 2", "A (1) 10"}));
    EXPECT_TRUE(has(said, "A (1): 0 -> 10\n  Stranger (2): 6 -> removed"));
    EXPECT_EQ(desk.read("marks/feedback/A (1).txt"), feedback);
    EXPECT_FALSE(fs::exists(desk / "marks/feedback/Stranger (2).txt"));
    EXPECT_FALSE(has(desk.read("marks/grades.csv"), "Stranger"));

    undo({"wrong"});
    EXPECT_TRUE(has(said, "from the latest:\n  " + fs::canonical(desk / "email").string()));
    EXPECT_EQ(undo(), Arguments{"A (1) 10"});
    EXPECT_EQ(scoresIn(grade("wrong")), (Arguments{"A (1) 0", "Stranger (2) 6"}));
    EXPECT_EQ(markedNow, 0);
}

TEST_F(Batches, LeaveWhatAnotherBatchHoldsTooWhenUndone) {
    for (const std::string batch : {"first", "second"}) {
        desk.write(batch + moodle, "10");
        grade(batch);
    }
    EXPECT_EQ(markedNow, 0);
    EXPECT_EQ(undo({"first"}), Arguments{"A (1) 10"});
}

TEST_F(Batches, ShowALaterAttemptThatCannotBeGradedUntilItIsCorrected) {
    writeAged("first" + moodle, "2", 5);
    grade("first");
    for (const std::string batch : {"second", "third"}) {
        desk.write(batch + "/A_1_assignsubmission_file/draft.cu", "6");
        desk.write(batch + "/A_1_assignsubmission_file/final.cu", "10");
    }
    EXPECT_EQ(scoresIn(grade("second")), Arguments{"A (1) unmatched"});
    desk.write("fixed" + moodle, "10 scale()");
    grade("fixed");
    EXPECT_EQ(scoresIn(grade("third")), Arguments{"A (1) 10"});
}

TEST_F(Batches, KnowAStudentOrAGroupWhoseNameHasChanged) {
    desk.write("class/7-9 - Team A - Ann Lee - Sep 24, 2024 926 PM/scale.cu", "2");
    desk.write("again/7-9 - Team A - Bob Ray - Sep 25, 2024 926 PM/scale.cu", "10");
    grade();
    EXPECT_EQ(scoresIn(grade("again")), Arguments{"Bob Ray (7-9) 10"});
}

TEST_F(Batches, BringBackThoseWhomTheyRemovedWhenUndone) {
    desk.write("class/a.cu", "10");
    grade();
    fs::rename(desk / "class/a.cu", desk / "class/b.cu");
    grade();
    EXPECT_EQ(movedNow, Arguments{"a: 10 -> removed"});
    EXPECT_EQ(undo(), Arguments{"a 10"});
}

TEST_F(Batches, BringBackNoMarkFromAnEarlierFormOfTheLab) {
    desk.write("class" + moodle, "10");
    grade();
    desk.write("again" + moodle, "2");
    desk.write("lab/reference.cpp", desk.read("lab/reference.cpp") + "// fixed\n");
    grade("again", {{}, false, true});
    EXPECT_EQ(undo(), Arguments{"A (1) pending"});
}

TEST_F(Batches, KnowAStudentWhoseNameAMacHasRewritten) {
    desk.write("class/\u00c9a_1_assignsubmission_file/scale.cu", "2");
    desk.write("again/E\u0301a_1_assignsubmission_file/scale.cu", "10");
    grade();
    EXPECT_EQ(scoresIn(grade("again")), Arguments{"\u00c9a (1) 10"});
}

TEST_F(Batches, AreRefusedIfMostAnswersAreForAnotherLab) {
    const std::string ours = "void scale() {}";
    const std::string other = "void saxpy() {}  // scale it";
    const std::string accepted = "nothing was refused";
    EXPECT_TRUE(has(refusalFor({{"a.cu", other}}), "1 of its 1 answers, such as a.cu"));
    EXPECT_TRUE(has(refusalFor({{"a/scale.cu", other}, {"b/scale.cu", other}, {"c.cu", ours}}),
                    "2 of its 3"));
    EXPECT_EQ(refusalFor({{"a.cu", other}, {"b.cu", ours}}), accepted);
    EXPECT_EQ(refusalFor({{"a/scale.cu", "void scael() {}"}}), accepted);
    EXPECT_EQ(refusalFor({{"a/main.cu", "#include \"a.h\""}, {"a/a.h", ours}}), accepted);

    EXPECT_EQ(refusalFor({{"a/week3.cu", ours}}), accepted);
    desk.write("week3/lab.json", "{}");
    EXPECT_TRUE(has(refusalFor({{"a/week3.cu", ours}}), "another lab"));
    EXPECT_TRUE(exits(desk.lab({"grade", "./lab", "class", "--out", "marks"}), 2, "give --force"));
    EXPECT_FALSE(fs::exists(desk / "marks"));
}

}  // namespace
}  // namespace primer::test
