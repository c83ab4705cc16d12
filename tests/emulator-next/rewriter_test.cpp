#include "rewriter/rewriter.hpp"

#include <algorithm>
#include <random>

#include "support/programs.hpp"

namespace primer::test {
namespace {

using emulator::rewrite;

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    std::string pick(const Arguments& choices) { return choices[engine_() % choices.size()]; }
    std::string space() { return pick({"", " ", "\n", " \t\r\n "}); }

private:
    std::mt19937 engine_;
};

const Arguments kPlainPieces{"a << b;",
                             "v<v<v<int>>> x;",
                             R"(s = "k<<<1, 1>>>() \" __global__";)",
                             "c = '\"';",
                             "n = 1'000;",
                             "r = R\"x()\"\n<<<)x\";",
                             "/* __shared__ <<< */",
                             "// k<<<1, 1>>>();\n",
                             "friend S& operator<<<T>(S&);",
                             "printf(\"host\");",
                             "\n# 7 \"other.h\" 1\n"};

std::string withoutSpace(std::string text) {
    text.erase(
        std::remove_if(text.begin(), text.end(), [](char c) { return std::isspace(c) != 0; }),
        text.end());
    return text;
}

TEST(Rewriter, LeavesPlainCppAsItIs) {
    Dice dice(1);
    for (int trial = 0; trial < 300; ++trial) {
        std::string source;
        for (int piece = 0; piece < 12; ++piece) source += dice.pick(kPlainPieces) + dice.space();
        ASSERT_EQ(rewrite(source).source, source);
    }
}

TEST(Rewriter, RewritesAnyLaunchAndKeepsEveryLine) {
    Dice dice(2);
    for (int trial = 0; trial < 1000; ++trial) {
        const std::string before =
            dice.pick(kPlainPieces) +
            dice.pick({"", "if (a > b) ", "else ", "for (;;) ", "case 1: ", "return "});
        const std::string kernel =
            dice.pick({"k", "::k", "a::b::k", "k<int>", "k<v<int>, (1 > 2)>", "k<1 << 4>", "t[i].k",
                       "p->k", "(*p)", "pick(1)", "s<T>::template k<2>"});
        const std::string shape =
            dice.pick({"1, 2", "n >> 8, 1 << 8", "dim3(1,\n2), dim3{3}",
                       "f<v<int>>(), size<v<int>>", "a > b ? 1 : 2, 3, 0, s"});
        const std::string arguments =
            dice.pick({"()", "(NULL)", "(f(a),\n\">>>\")", "([] { return 1; }())"});
        const std::string source =
            before + kernel + dice.space() + dice.pick({"<<<", "<< <"}) + dice.space() + shape +
            dice.space() + dice.pick({">>>", ">> >"}) + dice.space() + arguments + ";\nafter;";
        const std::string result = rewrite(source).source;
        ASSERT_EQ(withoutSpace(result),
                  withoutSpace(before + "(::primer::emulator::Launch(" + shape + ")," + kernel +
                               arguments + ");after;"))
            << source;
        ASSERT_EQ(countOf(result, "\n"), countOf(source, "\n")) << source;
    }
}

TEST(Rewriter, AnswersAnyJumbleWithCppOrAnErrorThatHasALine) {
    Dice dice(3);
    const Arguments words{"__global__", "__device__",
                          "__shared__", "__constant__",
                          "__host__",   "extern",
                          "static",     "<<<",
                          ">>>",        "(",
                          ")",          "[",
                          "]",          "{",
                          "}",          ";",
                          ",",          "<",
                          ">",          "*",
                          "=",          ":",
                          "k",          "\"",
                          "operator",   "__launch_bounds__",
                          "printf",     "::",
                          "\n"};
    for (int trial = 0; trial < 20000; ++trial) {
        std::string source;
        for (int word = 0; word < 1 + trial % 14; ++word) source += dice.pick(words) + " ";
        try {
            ASSERT_EQ(countOf(rewrite(source).source, "\n"), countOf(source, "\n")) << source;
        } catch (const emulator::SourceError& error) {
            ASSERT_TRUE(has(error.what(), ": error: ")) << source;
        }
    }
}

TEST(Rewriter, FindsAKernelBehindARequiresClause) {
    EXPECT_TRUE(has(
        rewrite("template <class T> requires(sizeof(T) == 4) __global__ void k(T* p) {}").source,
        "runKernel<"));
}

TEST(Rewriter, NoticesVolatileOnlyWhereKernelsUseIt) {
    EXPECT_FALSE(rewrite("volatile float sink; __global__ void k() {}").usesVolatile);
    EXPECT_TRUE(rewrite("struct S { volatile int* flag; }; __global__ void k(S s) { *s.flag; }")
                    .usesVolatile);
}

}  // namespace
}  // namespace primer::test
