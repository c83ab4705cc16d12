// Whose each file is, and how names reach the spreadsheet.
#include "lab/classroom/submissions.hpp"

#include <set>

#include "desk.hpp"
#include "lab/classroom/csv.hpp"

namespace primer::test {
namespace {

std::vector<lab::Submission> submissionsAmong(const Arguments& files) {
    const Desk desk;
    for (const std::string& file : files) desk.write(file, "");
    return lab::findSubmissions(desk / "", "saxpy");
}

// "student|id|file" for each.
Arguments matched(const Arguments& files) {
    Arguments lines;
    for (const lab::Submission& each : submissionsAmong(files))
        lines.push_back(each.student + "|" + each.id + "|" + each.file.string());
    return lines;
}

TEST(Submissions, AreFoundAsCanvasNamesThem) {
    EXPECT_EQ(
        matched({"one_11_501_saxpy.cu", "one_11_502_report.pdf", "one_12_503_Saxpy.CU",
                 "two_LATE_13_504_saxpy-1.cu", "two_13_400_saxpy.cu",
                 "three_b_14_505_lab_2_1_final.cu", "__MACOSX/._one_11_501_saxpy.cu", ".DS_Store"}),
        (Arguments{"one|11|one_11_501_saxpy.cu", "one|12|one_12_503_Saxpy.CU",
                   "three_b|14|three_b_14_505_lab_2_1_final.cu",
                   "two|13|two_LATE_13_504_saxpy-1.cu"}));
    EXPECT_TRUE(submissionsAmong({"two_late_13_504_saxpy.cu"}).front().isLate);
}

TEST(Submissions, AreFoundAsMoodleNamesThem) {
    EXPECT_EQ(matched({"Élève Un_21_assignsubmission_file_/saxpy.cu",
                       "Élève Un_21_assignsubmission_onlinetext_/onlinetext.html",
                       "Élève Deux_22_assignsubmission_file/week 2/saxpy.cu",
                       "Élève Deux_22_assignsubmission_file/week 2/._saxpy.cu",
                       "Élève Trois_23_assignsubmission_file_saxpy.cu"}),
              (Arguments{"Élève Deux|22|Élève Deux_22_assignsubmission_file/week 2/saxpy.cu",
                         "Élève Trois|23|Élève Trois_23_assignsubmission_file_saxpy.cu",
                         "Élève Un|21|Élève Un_21_assignsubmission_file_/saxpy.cu"}));
}

TEST(Submissions, TakeTheLatestResubmissionAndSaySo) {
    EXPECT_EQ(matched({"a.cu", "a-1.cu", "b/saxpy.cu", "b/saxpy-2.cu", "b/saxpy-10.cu", "b/test.cu",
                       "c_saxpy.cu", "c_saxpy (1).cu"}),
              (Arguments{"a||a-1.cu", "b||b/saxpy-10.cu", "c||c_saxpy (1).cu"}));
    EXPECT_EQ(submissionsAmong({"a.cu", "a-1.cu"}).front().note, "passed over: a.cu");
}

TEST(Submissions, KeepNumberedStudentsApart) {
    EXPECT_EQ(
        matched({"student-1.cu", "student-2.cu", "team-1/a.cu", "team-2/a.cu", "team/a.cu"}).size(),
        5U);
}

TEST(Submissions, ListWhatCannotBeMatched) {
    const Desk desk;
    for (const char* file : {"a/one.cu", "a/two.cu", "b.zip", "c/x/saxpy.cu", "c/y/saxpy.cu"})
        desk.write(file, "");
    fs::create_directory(desk / "d");
    fs::create_symlink(kLabs / "saxpy/solution.cu", desk / "e.cu");
    fs::create_directory_symlink(kLabs / "saxpy", desk / "f");
    Arguments notes;
    for (const lab::Submission& each : lab::findSubmissions(desk / "", "saxpy")) {
        EXPECT_EQ(each.file, "");
        notes.push_back(each.note);
    }
    ASSERT_EQ(notes.size(), 6U);
    EXPECT_TRUE(has(notes[0], "could be the answer: a/one.cu, a/two.cu"));
    EXPECT_TRUE(has(notes[1], "only b.zip"));
    EXPECT_TRUE(has(notes[2], "could be the answer"));
    EXPECT_TRUE(has(notes[3], "empty"));
    EXPECT_TRUE(has(notes[4], "e.cu (a link)"));
    EXPECT_TRUE(has(notes[5], "f (a link)"));
}

TEST(Submissions, EachHaveAFileNameOfTheirOwn) {
    const std::string longName(240, 'n');
    const Arguments files{"\xe9.cu",        "\xe8.cu",        "a\nb.cu",         "a b.cu",
                          "c (1)/saxpy.cu", "c_1_2_saxpy.cu", longName + "1.cu", longName + "2.cu"};
    std::set<std::string> keys;
    for (const lab::Submission& each : submissionsAmong(files)) {
        EXPECT_LT(each.key().size(), 200U);
        keys.insert(each.key());
    }
    EXPECT_EQ(keys.size(), files.size());
}

TEST(GradesCsv, KeepsNamesAsText) {
    EXPECT_EQ(lab::textCell("Élève, \"Un\""), R"("Élève, ""Un""")");
    EXPECT_EQ(lab::textCell("a\nb\xe9"), "\"a b\xef\xbf\xbd\"");
    EXPECT_EQ(lab::textCell("20261234"), R"("20261234")");
    for (const std::string name :
         {"=1+1", "+1", "-x", "@x", " =1", "007", "3-4", "1e5", "1234567890123456"})
        EXPECT_EQ(lab::textCell(name), "\"'" + name + "\"");
    EXPECT_EQ(lab::csvText({{"a", "b"}, {"1", ""}}),
              "\xef\xbb\xbf"
              "a,b\r\n1,\r\n");
}

TEST(Submissions, AreNotMergedByAFolderRoundThemOrALikelyName) {
    EXPECT_EQ(matched({"course/A_1_assignsubmission_file/saxpy.cu",
                       "course/B_2_assignsubmission_file/saxpy (1).cu"})
                  .size(),
              2U);
    EXPECT_EQ(matched({"hw_2_1001_a/saxpy.cu", "hw_2_1002_b/saxpy.cu"}).size(), 2U);
    EXPECT_EQ(matched({"team.csv", "team-1.cu", "team-2.cu"}).size(), 3U);
    EXPECT_EQ(matched({"a/saxpy.cu", "a/old/saxpy (1).cu"}), Arguments{"a||"});
}

TEST(Submissions, AreFoundInCanvassRarerForms) {
    EXPECT_EQ(matched({"LATE_11_501_saxpy.cu", "12_502_saxpy.cu", "a_13_text.html",
                       "b_14_503_work.zip", "b_14_503_work/saxpy.cu"}),
              (Arguments{"11|11|LATE_11_501_saxpy.cu", "12|12|12_502_saxpy.cu", "a|13|",
                         "b|14|b_14_503_work/saxpy.cu"}));
}

TEST(Submissions, MentionAnyCodeThatIsPassedOver) {
    EXPECT_EQ(submissionsAmong(
                  {"a/saxpy.cu", "a/saxpy-1.cu.txt", "a/final.zip", "a/util.cuh", "a/report.pdf"})
                  .front()
                  .note,
              "passed over: a/final.zip, a/saxpy-1.cu.txt, a/util.cuh");
}

}  // namespace
}  // namespace primer::test
