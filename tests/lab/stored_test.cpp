// A student's folder and a grading folder, as the first format wrote them. They must keep opening.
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
    EXPECT_EQ(lab::readResults(desk / "marks").rows.at(0).returnAs, "student_1_2_feedback.txt");
    EXPECT_EQ(desk.read("marks/run.json"), lab::readText(kStored / "marks/run.json"));
}

TEST_F(StoredMarks, ShowTheirMaximumAndPendingStudentsInGradesCsv) {
    desk.write("marks/grades.csv",
               "student,id,status,score,max_score,file\r\n\"student\",\"1\",graded,4,10,x.cu\r\n"
               "\"slow\",\"2\",pending,,10,y.cu\r\n");
    EXPECT_TRUE(
        exits(exportTo("Student,ID,Lab\nA,1,\nB,2,\n", {"--out-of", "5"}), 1, "B (2): pending"));
    EXPECT_EQ(desk.read("import.csv"), "Student,ID,Lab\nA,1,2\nB,2,\n");
}

TEST_F(StoredMarks, LoseAPhantomAndKeepAnEarlierBatch) {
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

    desk.write("class/student_1_2_scale.cu", "10");
    lab::GradingChoices choices;
    choices.regrade = true;
    const lab::Results results = grade("class", choices);
    EXPECT_TRUE(has(lab::movedMarksOf(results), "student (1): 4 -> 10"));
    EXPECT_FALSE(has(lab::summaryOf(results), "earlier version"));
}

}  // namespace
}  // namespace primer::test
