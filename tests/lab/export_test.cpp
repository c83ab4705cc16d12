// lab export, on each platform's gradebook.
#include "classroom.hpp"
#include "lab/gradebook/gradebook.hpp"

namespace primer::test {
namespace {

// A gradebook in which each ~ is a cell to fill.
std::string withCells(std::string text, const Arguments& values = {}) {
    for (const std::string& value : values) text.replace(text.find('~'), 1, value);
    return lab::replaced(text, "~", "");
}

// Its heading, and the rows that get a value.
std::string imported(const std::string& text, const Arguments& values) {
    const Arguments lines = lab::linesOf(text);
    std::string result = lines.front() + "\n";
    size_t next = 0;
    for (const std::string& line : lines) {
        if (!app::contains(line, "~") || next == values.size()) continue;
        if (!values[next++].empty()) result += withCells(line, {values[next - 1]}) + "\n";
    }
    return result;
}

class Export : public Classroom {
protected:
    void gradeCanvasClass() {
        desk.write("class/namesame_11_501_scale.cu", "10");
        desk.write("class/namesame_LATE_12_502_scale.cu", "6");
        desk.write("class/leftsince_19_503_scale.cu", "2");
        lab::GradingChoices choices;
        choices.latePenalty = 25;
        grade("class", choices);
    }

    const std::string canvas =
        "Student,ID,SIS User ID,Section,Lab 10 (8),Lab (7),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,5.00,10.00,(read only)\n"
        "\"Name, Same\",12,007,\"A \"\"1\"\"\nB\",1.50,~,=1+1\n"
        "\"Name, Same\",11,008,A,,~,\n"
        "\"Since, Left\",13,009,A,,~,\n";

    // What is imported for those three. One with no value has no row.
    static std::string canvasImport(const Arguments& values, const std::string& outOf = "10.00") {
        const Arguments rows{"\"Name, Same\",12,007,\"A \"\"1\"\"\nB\",",
                             "\"Name, Same\",11,008,A,", "\"Since, Left\",13,009,A,"};
        std::string text =
            "Student,ID,SIS User ID,Section,Lab (7)\n,,,,Manual Posting\n"
            "    Points Possible,,,," +
            outOf + "\n";
        for (size_t i = 0; i < values.size(); ++i) {
            if (!values[i].empty()) text += rows[i] + values[i] + "\n";
        }
        return text;
    }
};

TEST_F(Export, GivesCanvasNoCellThatCouldUndoAnotherMark) {
    gradeCanvasClass();
    EXPECT_EQ(exported(withCells(canvas)), canvasImport({"4.5", "10"}));
    EXPECT_TRUE(has(said, "Filled \"Lab (7)\" for 2 of 3 students."));
    EXPECT_TRUE(
        has(said, "No submission, so the gradebook keeps what it has:\n  Since, Left (13)\n"));
    EXPECT_TRUE(has(said, "No row in the gradebook:\n  leftsince (19), score 2\n"));
    const app::Json json = app::Json::parse(exportTo(withCells(canvas), {"--json"}).out);
    EXPECT_EQ(json["filled"], 2);
    EXPECT_EQ(json["no_submission"], app::Json{"Since, Left (13)"});
}

TEST_F(Export, NeverGuessesWhoseFileItIsIfItsNameHasTwoReadings) {
    const std::string book =
        "Student,ID,Section,Lab (7)\nPoints Possible,,,10\n"
        "\"Lee, Ann\",101,A,~\n\"Ray, Bo\",204,A,~\n\"Fox, Cy\",1005,A,~\n\"Oak, Di\",305,A,~\n"
        "\"Elm, Ed\",5006,A,~\n\"Ash, Flo\",2,A,~\n\"Yew, Gus\",400,A,~\n";
    desk.write("class/team_7_101_5001_scale.cu", "10");         // nobody has the id 7
    desk.write("class/room_204_1005_5005_scale.cu", "6");       // a group with Bo, or with Cy
    desk.write("class/oakdi_305_5006_20261234_scale.cu", "2");  // Di's, and not Ed's
    desk.write("class/yewgus_2_1_scale.cu", "10");              // Gus's by email, or Flo's
    grade();
    const auto rows = [&](const Arguments& values) {
        return edited(imported(book, values), "(7)\n", "(7)\nPoints Possible,,,10\n");
    };
    EXPECT_EQ(exported(book), rows({"10", "", "", "2"}));
    EXPECT_TRUE(has(said, "score 6: could be Ray, Bo (204) or Fox, Cy (1005)"));
    EXPECT_TRUE(has(said, "score 10: could be Ash, Flo (2) or Yew, Gus (400)"));

    for (const std::string id : {"204", "1005"}) {
        desk.write("marks/overrides.csv", "id,score\n" + id + ",6\n");
        EXPECT_EQ(exported(book),
                  rows({"10", id == "204" ? "6" : "", id == "204" ? "" : "6", "2"}));
    }
}

TEST_F(Export, LetsNoFileTakeTheRecordOfAStudentWhoseIdItsNameHolds) {
    desk.write("class/leeann_101_5001_scale.cu", "10");
    desk.write("again/foxcy_5_9_leeann_101_5002_scale.cu", "2");
    grade();
    grade("again");
    const std::string book =
        "Student,ID,Section,Lab (7)\n\"Lee, Ann\",101,A,~\n\"Fox, Cy\",5,A,~\n";
    EXPECT_EQ(exported(book, {"--out-of", "10"}), imported(book, {"10", "2"}));
}

TEST_F(Export, NeverGuessesWhereBlackboardsTitleEnds) {
    desk.write("class/Lab_ann_lee_attempt_2024-09-24-09-00-00_scale.cu", "10");
    grade();
    const std::string book = "Username,Lab [Total Pts: 10 Score] |1\nlee,~\nann_lee,~\n";
    EXPECT_EQ(exported(book), imported(book, {}));
    EXPECT_TRUE(has(said, "could be lee or ann_lee"));
}

TEST_F(Export, KeepsExcusesAndSaysWhatItReplaces) {
    gradeCanvasClass();
    EXPECT_EQ(exported(withCells(canvas, {"EX", "\"3\"", "8"})), canvasImport({"", "\"10\""}));
    EXPECT_TRUE(has(said, "Name, Same (11): 3 -> 10"));
    EXPECT_TRUE(has(said, "Since, Left (13), who keeps 8"));
}

TEST_F(Export, TakesOverridesWithoutAnotherRunEvenForThoseWhoSentNothing) {
    gradeCanvasClass();
    desk.write("marks/overrides.csv", "id,student,score\n12,,9\n008,,1\n13,,0\n99,,5\n");
    EXPECT_EQ(exported(withCells(canvas, {"EX"})), canvasImport({"9", "1", "0"}));
    EXPECT_TRUE(has(said, "overrides.csv, line 5: id 99"));
}

TEST_F(Export, ListsTheOverridesThatItApplies) {
    gradeCanvasClass();
    desk.write("marks/overrides.csv", "id,score\n12,75\n13,0\n");
    exported(withCells(canvas));
    EXPECT_TRUE(has(said,
                    "Set in overrides.csv:\n  Name, Same (12): 75, which is more than full marks\n "
                    " Since, Left (13): 0\n"));
}

TEST_F(Export, RefusesAnOverrideWhoseIdIsOneStudentsHereAndAnothersThere) {
    gradeCanvasClass();
    const std::string book = edited(canvas, "009", "011");
    desk.write("marks/overrides.csv", "id,score\n11,3\n");
    EXPECT_TRUE(exits(exportTo(withCells(book)), 2,
                      "could be namesame (11) in the marks, or Since, Left (13) in the gradebook"));
    desk.write("marks/overrides.csv", "id,student,score\n11,Same Name,3\n");
    EXPECT_EQ(exported(withCells(book)), canvasImport({"4.5", "3"}));
}

TEST_F(Export, RefusesAnOverrideWhoseIdAndNameDisagree) {
    gradeCanvasClass();
    const std::string book = canvas + "\"Other, An\",14,010,A,,,\n";
    for (const std::string id : {"12", "13"}) {
        desk.write("marks/overrides.csv", "id,student,score\n" + id + ",An Other,2\n");
        EXPECT_TRUE(exits(exportTo(withCells(book)), 2, "(" + id + "), not An Other"));
    }
}

TEST_F(Export, RefusesAnOverrideWhoseNameANonSubmitterHasToo) {
    desk.write("class/namesame_11_501_scale.cu", "10");
    grade();
    desk.write("marks/overrides.csv", "student,score\nSame Name,0\n");
    EXPECT_TRUE(exits(exportTo(withCells(canvas)), 2, "(12) or Name, Same (11). Give the id"));
}

TEST_F(Export, TakesAFileByEmailInPlaceOfASubmissionWithNoCode) {
    desk.write("class/sinceleft_13_501_report.pdf", "");
    grade();
    desk.write("email/Left Since.cu", "6");
    grade("email");
    EXPECT_EQ(exported(withCells(canvas)), canvasImport({"", "", "6"}));
}

TEST_F(Export, WritesNoPointsIntoAPercentage) {
    desk.write("class/s1.cu", "6");
    grade();
    for (const std::string column :
         {"Assignment: Lab (Percentage)", "Lab [Total Pts: 10 Percentage] |7"}) {
        const std::string book = "Username," + column + "\ns1,~\n";
        EXPECT_TRUE(exits(exportTo(withCells(book), {}, column), 2, "Give --out-of 100"));
        EXPECT_EQ(exported(withCells(book), {"--out-of", "100"}, column), withCells(book, {"60"}));
    }
}

TEST_F(Export, TakesTheFileAsExcelSavesIt) {
    gradeCanvasClass();
    const std::string european =
        "\xef\xbb\xbfsep=;\r\nStudent;ID;Old (6);Lab (7)\r\nPoints Possible;;5,00;10,00\r\n"
        "Nam\xe9, Same;12;1,5;~\r\nName, Same;11~\r\n;;;\r\n";
    EXPECT_EQ(exported(withCells(european)),
              "\xef\xbb\xbfStudent;ID;Lab (7)\r\nPoints Possible;;10,00\r\n"
              "Nam\xe9, Same;12;4,5\r\nName, Same;11;10\r\n");
}

TEST_F(Export, ScalesOnlyWhenAskedTo) {
    gradeCanvasClass();
    const std::string book = edited(canvas, "10.00", "100.00");
    EXPECT_TRUE(exits(exportTo(withCells(book)), 2, "Give --out-of 100 to scale"));
    EXPECT_FALSE(fs::exists(desk / "import.csv"));
    EXPECT_EQ(exported(withCells(book), {"--out-of", "100"}),
              canvasImport({"45", "100"}, "100.00"));
    EXPECT_EQ(exported(withCells(book), {"--out-of", "10"}), canvasImport({"4.5", "10"}, "100.00"));
}

TEST_F(Export, FillsMoodlesWorksheetInAnyLanguage) {
    desk.write("class/Élève OUn_21_assignsubmission_file/scale.cu", "10");
    desk.write("class/Group A_22_assignsubmission_file/scale.cu", "6");
    grade();
    const std::string english =
        "Identifier,\"Full name\",Group,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n"
        "\"Participant 21\",\"Élève O'Un\",,~,10.00,-\n\"Participant 22\",Outsider,,,10.00,-\n"
        "\"Participant 23\",Member,\"Group A\",~,10.00,-\n"
        "\"Participant 24\",Member,\"Group A\",~,10.00,-\n";
    EXPECT_EQ(exported(withCells(english), {}, "grade"), imported(english, {"10", "6", "6"}));
    EXPECT_TRUE(exits(exportTo(withCells(english), {}, "Maximum Grade"), 2, "--column Grade"));
    const std::string german =
        "ID,Vollständiger Name,Bewertung,Bestwertung\n"
        "Teilnehmer/in21,Élève O'Un,~,\"7,50\"\nTeilnehmer/in22,Outsider,,\"7,50\"\n";
    EXPECT_TRUE(has(exported(withCells(german), {}, "Bewertung"), "out of 7.5"));
    EXPECT_EQ(exported(withCells(german), {"--out-of", "7,5"}, "Bewertung"),
              imported(german, {"\"7,5\""}));
}

TEST_F(Export, GivesAGroupsMarkOnlyToItsMembersInAnyLanguage) {
    desk.write("class/Ομάδα 2_8_assignsubmission_file/scale.cu", "10");
    desk.write("class/Team 1_9_assignsubmission_file/scale.cu", "6");
    desk.write("class/Χωρίς ομάδα_assignsubmission_file/scale.cu", "2");
    desk.write("class/Ομάδα 5_10_assignsubmission_file/scale.cu", "10");
    grade();
    const std::string book =
        "Κωδικός,Όνομα,Κατάσταση,Ομάδα,Βαθμός,Μέγιστος,Αλλαγή\n"
        "Μέλος 8,Άλφα Δέλτα,Ναι,Team_1,~,10,2 5 2026\nΜέλος 9,Βήτα Ζήτα,Ναι,Ομάδα 2,~,10,-\n"
        "Μέλος 10,Γάμμα Ήτα,Ναι,Team 11,,10,5 5 2026\nΜέλος 11,Κάππα Ρω,Ναι,Χωρίς ομάδα,~,10,-\n";
    EXPECT_EQ(exported(withCells(book), {}, "ΒΑΘΜΌΣ"), imported(book, {"6", "10", "2"}));
    EXPECT_TRUE(has(said, "No row in the gradebook:\n  Ομάδα 5 (10)"));
}

TEST_F(Export, MatchesMoodlesNumbersUnderBlindMarking) {
    desk.write("class/Teilnehmerin_21_assignsubmission_file/scale.cu", "6");
    grade();
    const std::string book =
        "ID,Status,Bewertung,Bestwertung\nTeilnehmer/in2,Ja,,10\nTeilnehmer/in21,Ja,~,10\n";
    EXPECT_EQ(exported(withCells(book), {}, "Bewertung"), imported(book, {"6"}));
}

TEST_F(Export, AsksForTheScaleOfMoodlesCourseGradebookAndComparesNamesAsUnicode) {
    desk.write("class/E\u0301le\u0300ve Stra\u00dfe_21_assignsubmission_file/scale.cu", "10");
    desk.write("class/12_22_assignsubmission_file/scale.cu", "6");  // a group, and no student's id
    grade();
    const std::string book =
        "First name,Last name,ID number,Quiz: Old (Real),Assignment: Lab (Real),Course total "
        "(Real),"
        "Last downloaded from this "
        "course\nÉLÈVE,STRASSE,7,3,-,3,1790000000\nOther,One,12,3,-,3,1790000000\n";
    EXPECT_TRUE(exits(exportTo(book), 2, "give it as --out-of"));
    EXPECT_EQ(exported(book, {"--out-of", "100"}),
              "First name,Last name,ID number,Assignment: Lab (Real),Last downloaded from this "
              "course\nÉLÈVE,STRASSE,7,100,1790000000\n");
}

TEST_F(Export, GivesBlackboardAndBrightspaceNoOtherAssignment) {
    desk.write("class/s1.cu", "6");
    grade();
    EXPECT_EQ(
        exported(
            "Username,Old [Total Pts: 5 Score] |1,Lab [Total Pts: 10 Score] |2\ns1,4,\ns2,4,9\n"),
        "Username,Lab [Total Pts: 10 Score] |2\ns1,6\n");
    EXPECT_EQ(
        exported("Username,Lab Points Grade <MaxPoints:10>,Old Points Grade,End-of-Line Indicator\n"
                 "#s1,,4,#\n#s2,9,4,#\n"),
        "Username,Lab Points Grade <MaxPoints:10>,End-of-Line Indicator\n#s1,6,#\n");
}

TEST_F(Export, FillsBlackboardsTabsAndUtf16) {
    desk.write("class/Lab_s1_attempt_2024-09-24-17-00-00_scale.cu", "10");
    desk.write("class/Lab_s2_attempt_2024-09-24-17-00-00_scale.pdf", "");
    grade();
    const std::string book =
        "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Lab [Total Pts: 10 Score] |123\"\n"
        "\"Un\"\t\"Élève\"\t\"S1\"\t\"~\"\n\"Deux\"\t\"Élève\"\t\"s2\"\t\"Needs Grading\"\n";
    const auto wide = [](const std::string& text) {
        return lab::converted(text, "UTF-8", "UTF-16");
    };
    EXPECT_TRUE(exits(exportTo(wide(withCells(book))), 2, "give --encoding UTF-16"));
    EXPECT_EQ(exported(wide(withCells(book)), {"--encoding", "UTF-16"}),
              wide(imported(book, {"10"})));
    EXPECT_TRUE(has(said, "Deux, Élève (s2): no .cu file"));
}

TEST_F(Export, NeverGuessesBetweenNamesakesInBrightspace) {
    for (const std::string name : {"1-9 - Same Name", "2-9 - Élève Un", "3-9 - Back Front"})
        desk.write("class/" + name + " - Sep 24, 2024 926 PM/scale.cu", "6");
    grade();
    const std::string book =
        "OrgDefinedId,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:10>,"
        "End-of-Line Indicator\n#1,Name,Same,~,#\n#2,Name,Same,~,#\n#3,Un,Élève,~,#\n"
        "#4,Back,Front,,#\n";
    EXPECT_EQ(exported(withCells(book)), imported(book, {"", "", "6"}));
    EXPECT_TRUE(has(said, "Same Name (1-9), score 6: could be Name, Same (#1) or Name, Same (#2)"));

    desk.write("marks/overrides.csv", "id,score\n#2,6\n");
    EXPECT_EQ(exported(withCells(book)), imported(book, {"", "6", "6"}));

    const auto narrow = [](const std::string& text) {
        return lab::converted(text, "UTF-8", "CP1252");
    };
    exported(narrow(withCells(book)));
    EXPECT_TRUE(has(said, "names are not in UTF-8"));
    EXPECT_EQ(exported(narrow(withCells(book)), {"--encoding", "WINDOWS-1252"}),
              narrow(imported(book, {"", "6", "6"})));
}

TEST_F(Export, MatchesPlainFilesByLoginOrNameButNeverTwoToARow) {
    for (const char* name : {"s1.cu", "Student Two/scale.cu", "s3.cu", "student_three.cu"})
        desk.write(fs::path("class") / name, "6");
    grade();
    const std::string book =
        "First name,Last name,Email address,Assignment: Lab (Real)\nStudent,One,s1@example.edu,~\n"
        "Student,Two,s2@example.edu,~\nStudent,Three,s3@example.edu,\n";
    EXPECT_EQ(exported(withCells(book), {"--out-of", "10"}), imported(book, {"6", "6"}));
    EXPECT_TRUE(has(said, "fits s3, score 6 and student_three, score 6"));
}

TEST_F(Export, NeverTakesAnAnonymousIdForAStudents) {
    desk.write("class/anon_11_501_scale.cu", "10");
    grade();
    EXPECT_TRUE(exits(exportTo(withCells(canvas)), 2, "anonymous ids are not in its gradebook"));
}

TEST_F(Export, FailsWhileAnyoneIsPending) {
    desk.write("class/a_11_501_scale.cu", "10");
    desk.write("class/b_12_502_scale.cu", "10");
    grade("class", {}, 1);
    EXPECT_TRUE(exits(exportTo(withCells(canvas)), 1, "Name, Same (12): pending"));
    EXPECT_EQ(desk.read("import.csv"), canvasImport({"", "10"}));
}

TEST_F(Export, RefusesAWrongRequestAndWritesNothing) {
    EXPECT_TRUE(exits(exportTo(canvas), 2, "has no run.json"));
    gradeCanvasClass();
    EXPECT_TRUE(exits(exportTo(canvas, {}, "Lab 1"), 2, "\n  Lab 10 (8)\n"));
    EXPECT_TRUE(exits(exportTo(edited(canvas, "Lab 10", "Lab")), 2, "several columns"));
    EXPECT_TRUE(exits(exportTo(canvas, {}, "ID"), 2, "not one for marks"));
    EXPECT_TRUE(exits(exportTo(canvas, {}, "Current Score"), 2, "by itself"));
    EXPECT_TRUE(exits(exportTo("Who,Lab\na,\n"), 2, "no column says who"));
    EXPECT_TRUE(exits(exportTo(""), 2, "is empty"));
    EXPECT_TRUE(exits(exportTo(canvas, {"--encoding", "nonsense"}), 2, "not 'nonsense'"));
    EXPECT_FALSE(fs::exists(desk / "import.csv"));
    for (const char* out :
         {"./export.csv", "marks/overrides.csv", "marks/records/a.json", "lab/reference.cpp"}) {
        EXPECT_TRUE(exits(desk.lab({"export", "marks", "--gradebook", "export.csv", "--column",
                                    "Lab", "-o", out}),
                          2, "Choose another name"));
    }
    EXPECT_TRUE(exits(desk.lab({"export", "marks"}), 2, "give --gradebook"));
}

}  // namespace
}  // namespace primer::test
