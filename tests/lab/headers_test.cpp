// A student's own headers, and answers that are the same.
#include "classroom.hpp"
#include "lab/running/answer.hpp"

namespace primer::test {
namespace {

using Texts = std::map<std::string, std::string>;

lab::Submission onlySubmissionIn(const lab::FileSet& files) {
    return batchOf(files).submissions.at(0);
}

TEST(OwnHeaders, AreFollowedFromTheMainFile) {
    const std::string main = "#include \"a.cuh\"\n// #include \"old.cuh\"\n#include \"math.h\"\n";
    const lab::Submission found = onlySubmissionIn({{"s/saxpy.cu", main},
                                                    {"s/a.cuh", " # include \"in/b.h\""},
                                                    {"s/in/b.h", "#include \"../a.cuh\""},
                                                    {"s/old.cuh", "old"}});
    EXPECT_EQ(found.answer.source, main);
    EXPECT_EQ(found.answer.otherFiles,
              (Texts{{"a.cuh", " # include \"in/b.h\""}, {"in/b.h", "#include \"../a.cuh\""}}));
    EXPECT_EQ(found.attempt.note, "passed over: s/old.cuh");
}

TEST(OwnHeaders, AreTheSameToCheckAndToGrade) {
    const lab::FileSet files{
        {"s/lab/saxpy.cu",
         "#include \"../common/a.cuh\"\n/*\n#include \"old.cuh\"\n*/\n#include \".own\\c.h\""},
        {"s/common/a.cuh", "#include \"b.cuh\""},
        {"s/common/b.cuh", "b"},
        {"s/lab/.own/c.h", "c"},
        {"s/lab/old.cuh", std::string("not text\0", 9)}};
    const Desk desk;
    for (const auto& [name, content] : files) desk.write(name, content);
    const lab::Answer checked = lab::readAnswer(saxpyLinking(), desk / "s/lab/saxpy.cu");
    const lab::Answer graded = onlySubmissionIn(files).answer;
    EXPECT_EQ(checked.source, graded.source);
    EXPECT_EQ(checked.otherFiles, graded.otherFiles);
    EXPECT_TRUE(has(checked.source, "#include \"parent/common/a.cuh\""));
    EXPECT_EQ(checked.otherFiles.size(), 3U);
}

TEST(OwnHeaders, AreFoundAfterCanvasHasRenamedThem) {
    const lab::Submission found =
        onlySubmissionIn({{"s_1_10_saxpy.cu", "#include \"include\\Util.cuh\""},
                          {"s_1_11_util.cuh", "first"},
                          {"s_1_12_util-1.cuh", "second"},
                          {"t_2_13_util.cuh", "another student's"}});
    EXPECT_EQ(found.answer.source, "#include \"include/Util.cuh\"");
    EXPECT_EQ(found.answer.otherFiles, (Texts{{"include/Util.cuh", "second"}}));
}

TEST(OwnHeaders, NeverComeFromAnotherStudentOrReplaceOurs) {
    const std::string main = "#include \"../t/util.cuh\"\n#include \"primer/check.hpp\"";
    const lab::Submission found =
        onlySubmissionIn({{"s/saxpy.cu", main}, {"s/check.hpp", "own"}, {"t/util.cuh", "other"}});
    EXPECT_EQ(found.answer.source, main);
    EXPECT_EQ(found.answer.otherFiles, Texts{});
}

TEST(OwnHeaders, ShowWhichOfTwoFilesIsTheMainOne) {
    EXPECT_EQ(
        onlySubmissionIn({{"s_1_2_main.cu", "#include \"kernel.cu\""}, {"s_1_3_kernel.cu", "k"}})
            .attempt.file,
        "s_1_2_main.cu");
}

TEST(OwnHeaders, ComeWithTheOtherSourcesThatTheLabLinks) {
    const lab::Batch batch = batchOf({{"s_1_2_answer.cu", "main"},
                                      {"s_1_3_part.cu", "first"},
                                      {"s_1_4_part-1.cu", "#include \"p.h\""},
                                      {"s_1_5_p.h", "header"},
                                      {"t_2_6_part.cu", "alone"}},
                                     {"part.cu"});
    EXPECT_EQ(matchesIn(batch), (Arguments{"s|1|s_1_2_answer.cu", "t|2|"}));
    EXPECT_EQ(batch.submissions[0].answer.otherFiles,
              (Texts{{"part.cu", "#include \"p.h\""}, {"p.h", "header"}}));
    EXPECT_EQ(batch.submissions[1].attempt.note, "no saxpy.cu, only t_2_6_part.cu");
}

TEST(OwnHeaders, LeaveTheStudentUnmatchedIfUnclearOrUnreadable) {
    const std::string main = "#include \"u.h\"";
    EXPECT_TRUE(has(
        onlySubmissionIn({{"s/saxpy.cu", main}, {"s/a/u.h", "1"}, {"s/b/u.h", "2"}}).attempt.note,
        "two files could be the header u.h"));
    const lab::Submission wide =
        onlySubmissionIn({{"s/saxpy.cu", main}, {"s/u.h", std::string("a\0", 2)}});
    EXPECT_EQ(wide.attempt.file, "");
    EXPECT_TRUE(has(wide.attempt.note, "u.h is not plain text"));
}

TEST(IdenticalAnswers, DifferOnlyInCommentsAndSpacing) {
    const auto code = [](const std::string& source) { return lab::codeFingerprintOf({source}); };
    EXPECT_EQ(code("int a=1'000; // mine\r\nf( a );"), code("/* it's */ int\ta = 1'000;\nf(a);/*"));
    EXPECT_NE(code("int a;"), code("inta;"));
    EXPECT_NE(code("puts(\"\\\" // a\");"), code("puts(\"\\\" // b\");"));
    EXPECT_NE(lab::codeFingerprintOf({"x", {{"h", "1"}}}),
              lab::codeFingerprintOf({"x", {{"h", "2"}}}));
    EXPECT_EQ(code("// nothing yet"), "");
}

}  // namespace
}  // namespace primer::test
