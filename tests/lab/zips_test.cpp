// The class's zip, students' zips, and the zip of feedback.
#include "classroom.hpp"
#include "lab/uploads/zip.hpp"

namespace primer::test {
namespace {

using lab::zipOf;

class Zips : public Classroom {
protected:
    lab::Batch batchZipped(const std::string& bytes) const {
        desk.write("class.zip", bytes);
        return lab::readBatch(desk / "class.zip", saxpyLinking());
    }

    // Of a student whose zip cannot be graded, which must cost their classmate nothing.
    std::string whyUnmatched(const std::string& zip) const {
        const lab::Batch batch =
            batchZipped(zipOf({{"a_1_2_w.zip", zip}, {"b_3_4_saxpy.cu", "b"}}));
        EXPECT_EQ(matchesIn(batch), (Arguments{"a|1|", "b|3|b_3_4_saxpy.cu"}));
        return batch.submissions.front().attempt.note;
    }

    lab::FileSet filesIn(const std::string& zip) const {
        lab::FileSet files;
        lab::visitZip(desk / zip,
                      [&](const lab::ZipEntry& entry) { files[entry.name] = entry.read(); });
        return files;
    }
};

TEST_F(Zips, GiveTheSameAsTheFolderThatTheyUnpackTo) {
    const lab::FileSet files{
        {"Élève Un_21_assignsubmission_file/w.ZIP",
         zipOf({{"w\\saxpy.cu", "#include \"é.h\""}, {"w/é.h", "h"}, {"__MACOSX/w/saxpy.cu", ""}})},
        {"学生_22_assignsubmission_file/w.zip", zipOf({{"in.zip", zipOf({{"./a.cu", "a"}})}})}};
    const lab::Batch batch = batchZipped(zipOf(files));
    EXPECT_EQ(matchesIn(batch),
              (Arguments{"Élève Un|21|Élève Un_21_assignsubmission_file/w.ZIP/w/saxpy.cu",
                         "学生|22|学生_22_assignsubmission_file/w.zip/in.zip/a.cu"}));
    EXPECT_EQ(batch.submissions.at(0).answer.otherFiles.at("é.h"), "h");
    EXPECT_EQ(matchesIn(batchOf(files)), matchesIn(batch));
}

TEST_F(Zips, CountTheLatestOneOrAFileBesideThem) {
    const std::string first = zipOf({{"saxpy.cu", "1"}});
    const std::string second = zipOf({{"saxpy.cu", "2"}});
    EXPECT_EQ(matchesIn(batchOf({{"a_1_10_saxpy.cu", "1"}, {"a_1_11_w.zip", second}})),
              Arguments{"a|1|a_1_11_w.zip/saxpy.cu"});
    EXPECT_EQ(matchesIn(batchOf({{"a.zip", first},
                                 {"a (1).zip", second},
                                 {"b/w.zip", first},
                                 {"b/saxpy.cu", "fixed"},
                                 {"c/x.zip", first},
                                 {"c/y.zip", second}})),
              (Arguments{"a||a (1).zip/saxpy.cu", "b||b/saxpy.cu", "c||"}));
}

TEST_F(Zips, MakeNoStudentWhenUnzippedInPlace) {
    const lab::FileSet inside{{"lab2/main.cu", "a's"}, {"test.cu", "a's test"}};
    lab::FileSet files = inside;
    files.insert({{"a.zip", zipOf(inside)}, {"b.cu", "b's"}, {"c.zip", zipOf({{"b.cu", "c's"}})}});
    const lab::Batch batch = batchOf(files);
    EXPECT_EQ(matchesIn(batch), (Arguments{"a||", "b||b.cu", "c||c.zip/b.cu"}));
    EXPECT_EQ(batch.strays, (Arguments{"lab2: it was unzipped from a.zip",
                                       "test.cu: it was unzipped from a.zip"}));
}

TEST_F(Zips, OfTheClassMayLieBesideWhatTheyHeld) {
    for (const Arguments& names :
         {Arguments{"a.cu", "b.cu"}, Arguments{"a_1_2_saxpy.cu", "b_3_4_saxpy.cu"}}) {
        lab::FileSet files = distinctFiles(names);
        const Arguments expected = matchesIn(batchOf(files));
        files["week.zip"] = zipOf(files);
        EXPECT_EQ(matchesIn(batchOf(files)), expected);
    }
}

TEST_F(Zips, MayHaveAFolderRoundTheClass) {
    const lab::Batch batch = batchZipped(zipOf(distinctFiles({"week/a.cu", "week/b/saxpy.cu"})));
    EXPECT_EQ(matchesIn(batch), (Arguments{"a||week/a.cu", "b||week/b/saxpy.cu"}));
    EXPECT_TRUE(has(app::join(batch.doubts, ""), "week, which is taken to be the class"));
}

TEST_F(Zips, LetNoEntryOutOfItsFolder) {
    for (const std::string name : {"../b_3_9_saxpy.cu", "a\\..\\..\\saxpy.cu", "/saxpy.cu"}) {
        EXPECT_TRUE(has(whyUnmatched(zipOf({{name, ""}})), "leads out of the zip"));
        EXPECT_TRUE(
            has(refusalOf([&] { batchZipped(zipOf({{name, ""}})); }), "leads out of the zip"));
    }
    fs::create_symlink(kLabs / "saxpy/solution.cu", desk / "saxpy.cu");
    ASSERT_TRUE(
        exits(desk.run({"cmake", "-E", "tar", "cf", "w.zip", "--format=zip", "saxpy.cu"}), 0));
    EXPECT_TRUE(has(whyUnmatched(desk.read("w.zip")), "saxpy.cu (a link)"));
}

TEST_F(Zips, AreHeldToTheirLimits) {
    lab::FileSet many;
    for (int i = 0; i <= 10'000; ++i) many[std::to_string(i)] = "";
    EXPECT_TRUE(has(whyUnmatched(zipOf(many)), "limit of 10000 entries"));
    lab::FileSet large;
    for (int i = 0; i <= 64; ++i) large[std::to_string(i) + ".h"] = std::string(256 << 10, ' ');
    EXPECT_TRUE(has(whyUnmatched(zipOf(large)), "its code is larger than the limit of 16 MiB"));
    EXPECT_TRUE(has(whyUnmatched(zipOf({{"saxpy.cu", std::string(257 << 10, ' ')}})),
                    "saxpy.cu is larger than the limit of 256 KiB"));
    EXPECT_TRUE(has(whyUnmatched(zipOf({{"2.zip", zipOf({{"3.zip", zipOf({{"a.cu", ""}})}})}})),
                    "within too many zips"));
    EXPECT_TRUE(has(whyUnmatched(zipOf({{"1/2/3/4/5/6/7/8/9/10/11/12/saxpy.cu", ""}})),
                    "within too many folders"));
}

TEST_F(Zips, AreNamedIfTheyAreCutShort) {
    const std::string whole = zipOf({{"a.cu", "a"}, {"b.cu", "b"}});
    const std::string half = whole.substr(0, whole.size() / 2);
    EXPECT_TRUE(has(whyUnmatched(half), "a_1_2_w.zip (it is damaged"));
    EXPECT_TRUE(has(refusalOf([&] { batchZipped(half); }), "class.zip: it is damaged"));
}

TEST_F(Zips, AreOrderedByTheDatesOfTheirFiles) {
    const std::string file = "A_1_assignsubmission_file/scale.cu";
    for (const auto& [name, days] : {std::pair("2", 5), std::pair("10", 1)}) {
        writeAged(file, name, days);
        const std::string zip = name + std::string(".zip");
        ASSERT_TRUE(exits(desk.run({"cmake", "-E", "tar", "cf", zip, "--format=zip", file}), 0));
    }
    for (const char* download : {"10.zip", "2.zip"}) {
        fs::rename(desk / download, desk / "class.zip");
        EXPECT_EQ(scoresIn(grade("class.zip")), Arguments{"A (1) 10"});
    }
}

TEST_F(Zips, ReturnFeedbackUnderThePlatformsNames) {
    const std::map<std::string, std::string> namesBack{
        {"a_LATE_1_10_scale.cu", "a_LATE_1_10_feedback.txt"},
        {"anon_aB3xY_11_scale.cu", "anon_aB3xY_11_feedback.txt"},
        {"Élève_2_assignsubmission_file/scale.cu", "Élève_2_assignsubmission_file/feedback.txt"},
        {"C_3_assignsubmission_file_scale.cu", "C_3_assignsubmission_file_feedback.txt"},
        {"4-9 - D E - Sep 24, 2024 926 PM/scale.cu",
         "4-9 - D E - Sep 24, 2024 926 PM/feedback.txt"}};
    lab::FileSet files;
    for (const auto& names : namesBack) files[names.first] = "6";
    desk.write("class.zip", zipOf(files));
    grade("class.zip");
    fs::create_directories(desk / "late/Empty_5_assignsubmission_file");
    grade("late");
    desk.write("marks/overrides.csv", "id,score\n1,8\n");
    EXPECT_TRUE(exits(desk.lab({"export", "marks", "--feedback", "class.zip"}), 2,
                      "not a zip of feedback"));
    for (int i = 0; i < 2; ++i)
        ASSERT_TRUE(exits(desk.lab({"export", "marks", "--feedback", "back.zip"}), 0));

    lab::FileSet back = filesIn("back.zip");
    EXPECT_EQ(back.size(), namesBack.size() + 1);
    EXPECT_TRUE(has(back["Empty (5).txt"], "the folder is empty"));
    for (const auto& names : namesBack) EXPECT_TRUE(has(back[names.second], "Score: 6 of 10"));
    EXPECT_TRUE(has(back["a_LATE_1_10_feedback.txt"], "Final score: 8"));
}

TEST_F(Zips, ReturnAnEmailedFilesFeedbackUnderTheUploadsName) {
    desk.write("class/one_1_10_report.pdf", "");
    grade();
    desk.write("email/s1.cu", "6");
    grade("email");
    desk.write("export.csv",
               "Student,ID,SIS Login ID,Section,Lab (7)\nPoints Possible,,,,10\nOne,1,s1,A,\n");
    ASSERT_TRUE(exits(desk.lab({"export", "marks", "--gradebook", "export.csv", "--column", "Lab",
                                "-o", "import.csv", "--feedback", "back.zip"}),
                      0));
    lab::FileSet back = filesIn("back.zip");
    EXPECT_EQ(back.size(), 1U);
    EXPECT_TRUE(has(back["one_1_10_feedback.txt"], "Score: 6 of 10"));
}

}  // namespace
}  // namespace primer::test
