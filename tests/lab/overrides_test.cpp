// overrides.csv.
#include "classroom.hpp"

namespace primer::test {
namespace {

class Overrides : public Classroom {
protected:
    Overrides() {
        desk.write("class/unélève_LATE_1_10_scale.cu", "6");
        desk.write("class/namesame_2_11_scale.cu", "2");
        desk.write("class/namesame_3_12_scale.rar", "");
    }

    Arguments scoresWith(const std::string& overrides) {
        desk.write("marks/overrides.csv", overrides);
        return scoresIn(grade());
    }
};

TEST_F(Overrides, WinOverPenaltiesAndRegradesAndAreNeverRewritten) {
    const std::string text = "id,score,note\n1,7.5,\"private, this\"\n3,4,\n9,1,not here\n";
    desk.write("marks/overrides.csv", text);
    lab::GradingChoices choices;
    choices.latePenalty = 50;
    grade("class", choices);
    choices.regrade = true;
    const lab::Results results = grade("class", choices);
    EXPECT_EQ(scoresIn(results),
              (Arguments{"namesame (2) 2", "namesame (3) 4", "unélève (1) 7.5"}));
    EXPECT_TRUE(has(lab::summaryOf(results), "The mean is 4.5 of 10"));
    EXPECT_TRUE(has(lab::summaryOf(results), "line 4: id 9"));
    EXPECT_TRUE(has(desk.read("marks/grades.csv"), ",6,7.5,\"private, this\","));
    EXPECT_TRUE(has(desk.read("marks/feedback/unélève (1).txt"), "Final score: 7.5, set by"));
    EXPECT_FALSE(has(desk.read("marks/feedback/unélève (1).txt"), "private"));
    EXPECT_EQ(desk.read("marks/overrides.csv"), text);
    EXPECT_EQ(scoresWith("").back(), "unélève (1) 3");
}

TEST_F(Overrides, AreReadAsPeopleSaveThem) {
    for (const std::string text :
         {"\xef\xbb\xbfID;Score;Note\r\n1;7,5;a, b\r\n;;\r\n", "sep=;\nid;score\n001;7.50",
          "id,score\n1.0,7.5E+00\n",
          "Lab 2\n\n score \t student \t other\n7.5\tÉ\t\n7.5\tun, élève\tx\n",
          "student,id,score\rélève un,1,\"7,5\"\rnamesame,2,\r"})
        EXPECT_EQ(scoresWith(text).back(), "unélève (1) 7.5") << text;
}

TEST_F(Overrides, AreRefusedWithTheLineOfAMistake) {
    const std::map<std::string, std::string> mistakes{
        {"name,mark\na,1\n", "line 1: the headings must be"},
        {"id,score,score\n1,2,3\n", "line 1: two columns"},
        {"id,score\n1,7/10\n", "line 2: the score is \"7/10\""},
        {"id,score\n1,-1\n", "line 2: the score is \"-1\""},
        {"id,score,note\n1,,ill\n", "line 2: the score is \"\""},
        {"id,score,note\n1,7,5\n", "line 2: \"7,5\" could be one score"},
        {"id,score,note\n1,7,5,ill\n", "line 2: there are more cells"},
        {"id,score,note\n1,7,\"ill\n2,3,\n", "line 2: a quote"},
        {"id,score\n,7\n", "line 2: it has neither"},
        {"id,score\n1,7\n\n1,8\n", "line 4: unélève (1) already has a score, on line 2"},
        {"student,score\nSame Name,7\n", "could be namesame (2) or namesame (3)"},
        {"id,student,score\n2,unélève,7\n", "id 2 is namesame, not unélève"},
        {"student,score\nun\xe9l\xe8ve,7\n", "line 2: the name is not in UTF-8"},
        {std::string("\xff\xfei\0d\0", 6), "save it as \"CSV UTF-8\""}};
    for (const auto& mistake : mistakes)
        EXPECT_TRUE(has(refusalOf([&] { scoresWith(mistake.first); }), mistake.second));
}

}  // namespace
}  // namespace primer::test
