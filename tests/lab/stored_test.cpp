// A student's folder and a grading folder, as each release wrote them. They must keep opening.
#include "classroom.hpp"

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

class StoredMarks : public Classroom {
protected:
    StoredMarks() { fs::copy(kStored, desk / "", fs::copy_options::recursive); }

    // Another record in the first format.
    void addRecord(const std::string& student, const std::string& file) const {
        app::Json record = app::readJson(desk / "marks/records/student (1).json");
        record.update({{"student", student},
                       {"id", ""},
                       {"file", file},
                       {"feedback", "feedback/" + student + ".txt"}});
        desk.write("marks/records/" + student + ".json", record.dump());
    }
};

TEST_F(StoredMarks, AreExportedAsTheyAre) {
    const std::string book = "Student,ID,Section,Lab (5)\nPoints Possible,,,10\n";
    EXPECT_EQ(exported(book + "\"Renamed, Since\",1,A,\n"), book + "\"Renamed, Since\",1,A,4\n");
    EXPECT_EQ(lab::MarksFolder(desk / "marks").results().grades.at(0).attempt().returnAs,
              "student_1_2_feedback.txt");
    EXPECT_EQ(desk.read("marks/run.json"), lab::readText(kStored / "marks/run.json"));
}

TEST_F(StoredMarks, ShowTheirMaximumAndPendingStudentsInGradesCsv) {
    desk.write("marks/grades.csv",
               "student,id,status,score,max_score,a,b,c,diagnoses,file\r\n"
               "student,1,graded,4,10,0,4,0,launch-refused tail-missing,student_1_2_scale.cu\r\n"
               "slow,2,pending,,10,,,,,slow_2_3_scale.cu\r\n");
    EXPECT_TRUE(
        exits(exportTo("Student,ID,Lab\nA,1,\nB,2,\n", {"--out-of", "5"}), 1, "B (2): pending"));
    EXPECT_EQ(desk.read("import.csv"), "Student,ID,Lab\nA,1,2\n");
}

TEST_F(StoredMarks, LoseAFalseStudentAndKeepAnEarlierBatch) {
    addRecord("scale", "scale.cu");
    addRecord("emailed", "emailed.cu");
    EXPECT_EQ(scoresIn(grade()), (Arguments{"student (1) 4", "emailed 4", "scale removed"}));
    EXPECT_EQ(markedNow, 0);
}

TEST_F(StoredMarks, GoOnWithALabThatNamesThemAsAnEarlierVersion) {
    app::Json json = app::readJson(desk / "lab/lab.json");
    json["seconds"] = 3;
    json["earlier_fingerprints"] = {app::readJson(desk / "marks/run.json")["fingerprint"]};
    desk.write("lab/lab.json", json.dump());
    grade();
    EXPECT_EQ(markedNow, 0);
    EXPECT_TRUE(has(lab::summaryOf(grade()), "from an earlier version of this lab"));

    desk.write("class/student_1_2_scale.cu", "10 scale()");
    lab::GradingChoices choices;
    choices.regrade = true;
    const lab::Results results = grade("class", choices);
    EXPECT_EQ(movedNow, Arguments{"student (1): 4 -> 10"});
    EXPECT_FALSE(has(lab::summaryOf(results), "earlier version"));
}

// The second shape of schema 1: three batches, an override, a late penalty and a stopped regrade.
class StoredBatches : public Classroom {
protected:
    StoredBatches() {
        fs::copy(kStored.string() + "-batches", desk / "", fs::copy_options::recursive);
    }

    Arguments stored() const { return scoresIn(lab::MarksFolder(desk / "marks").results()); }

    const Arguments scores{"late (3) 3", "waiting (4) pending", "No Code (2) 5",
                           "Resubmits (1) 10"};
};

TEST_F(StoredBatches, AreExportedAfterTheLabHasChanged) {
    desk.write("lab/reference.cpp", "// other");
    EXPECT_EQ(stored(), scores);
    EXPECT_TRUE(exits(exportTo("Student,ID,Lab\nPoints Possible,,10\nL,3,\n"), 1, "pending"));
    EXPECT_EQ(desk.read("import.csv"), "Student,ID,Lab\nPoints Possible,,10\nL,3,3\n");
    EXPECT_TRUE(has(refusalOf([&] { grade("late"); }), "give --regrade"));
    EXPECT_EQ(app::readJson(desk / "marks/run.json")["schema"], 1);
}

TEST_F(StoredBatches, AreUpgradedOnceAndWhole) {
    const std::string grades = desk.read("marks/grades.csv");
    const std::string feedback = desk.read("marks/feedback/late (3).txt");
    const std::string run = desk.read("marks/run.json");
    EXPECT_EQ(grade("late", {}, 0).grades.at(0).previousScore, 4);
    EXPECT_EQ(app::readJson(desk / "marks/run.json")["schema"], 2);
    EXPECT_FALSE(fs::exists(desk / "marks/class.json"));
    EXPECT_EQ(lab::linesOf(desk.read("marks/grades.csv")), lab::linesOf(grades));
    EXPECT_EQ(desk.read("marks/feedback/late (3).txt"), feedback);
    EXPECT_EQ(fs::status(desk / "marks").permissions(), fs::perms::owner_all);
    EXPECT_EQ(lab::readRecord(desk / "marks", "Resubmits (1)").superseded.size(), 1U);

    desk.write("marks/run.json", run);  // as an upgrade leaves it that is stopped
    EXPECT_EQ(stored(), scores);
    desk.write("marks/run.json", edited(run, "\"schema\": 1", "\"schema\": 3"));
    EXPECT_TRUE(has(refusalOf([&] { stored(); }), "from a newer CUDA Primer"));
}

TEST_F(StoredBatches, KeepTheirPointsForSpeed) {
    app::Json run = app::readJson(desk / "marks/run.json");
    run["cases"].push_back("speed");
    run.update({{"speed_fingerprint", "1"}, {"max_score", 12}});
    desk.write("marks/run.json", run.dump());
    app::Json record = app::readJson(desk / "marks/records/Resubmits (1).json");
    record["points"].push_back(2);
    record["speed"] = lab::toJson(lab::Speed{"A card", 1e-3, 100, "GB/s", 0.1, 0.9});
    desk.write("marks/records/Resubmits (1).json", record.dump());
    fs::remove(desk / "marks/grades.csv");
    EXPECT_EQ(stored().back(), "Resubmits (1) 12");
    EXPECT_TRUE(has(lab::summaryOf(lab::MarksFolder(desk / "marks").results()), "0.90  Resubmits"));
}

TEST_F(StoredBatches, TakeOverridesThatHaveChangedSinceForNoEdit) {
    desk.write("marks/overrides.csv", "id,score\n2,9\n");
    EXPECT_EQ(stored().at(2), "No Code (2) 9");
    fs::remove(desk / "marks/overrides.csv");
    EXPECT_EQ(scoresIn(grade("late", {}, 0)).at(2), "No Code (2) unmatched");
}

TEST_F(StoredBatches, AreNotReplacedByAnOlderDownload) {
    writeAged("old/Resubmits_1_assignsubmission_file/scale.cu", "2 scale()", 10000);
    grade("old");
    EXPECT_EQ(outdatedNow, Arguments{"Resubmits (1)"});
}

TEST_F(StoredBatches, ShowEditsThatWereMadeBeforeTheUpgrade) {
    desk.write("marks/grades.csv", edited(desk.read("marks/grades.csv"), "graded,3,", "graded,8,"));
    EXPECT_TRUE(has(refusalOf([&] { grade("late"); }), "\n\"3\",\"late\",8,\n\n"));
}

class StoredAttempts : public Classroom {};

TEST_F(StoredAttempts, OfSchema2OpenWithEveryAttempt) {
    fs::copy(kStored.parent_path() / "schema2", desk / "marks", fs::copy_options::recursive);
    EXPECT_EQ(scoresIn(lab::MarksFolder(desk / "marks").results()), Arguments{"Resubmits (1) 10"});
    EXPECT_TRUE(exits(desk.lab({"undo", "marks"}), 0, "Resubmits (1): 10 -> 4"));
    EXPECT_TRUE(has(desk.read("marks/feedback/Resubmits (1).txt"), "Score: 4 of 10"));
}

}  // namespace
}  // namespace primer::test
