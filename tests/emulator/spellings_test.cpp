#include "driver/spellings.hpp"

#include <random>

#include "support/programs.hpp"

namespace primer::test {
namespace {

using emulator::withSpellingsForClang;

std::string jumble(const Arguments& pieces, int count, std::mt19937& engine) {
    std::string source;
    for (int piece = 0; piece < count; ++piece)
        source += pieces[engine() % pieces.size()] + (engine() % 2 == 0 ? " " : "\r\n");
    return source;
}

TEST(Spellings, LeaveWhatClangAcceptsAsItIs) {
    const Arguments pieces{"a << b;",
                           "v<v<v<int>> > x;",
                           R"(s = "k<< <1, 1>> >() \" %d";)",
                           "c = '\"';",
                           "n = 1'000;",
                           "r = R\"(\"\n<< <)\";",
                           "/* __shared__ alignas << < */",
                           "// #pragma unroll\n",
                           "friend S& operator<< <T>(S&);",
                           R"(asm("mov.u32 %0, %%laneid;" : "=r"(a % b));)",
                           R"(asm("mov.u32 r, %laneid;");)",
                           "\n#pragma unroll 4\nfor (;;) {}"};
    std::mt19937 engine(1);
    for (int trial = 0; trial < 300; ++trial) {
        const std::string source = jumble(pieces, 12, engine);
        ASSERT_EQ(withSpellingsForClang(source), source);
    }
}

TEST(Spellings, LetAMacroExpandToAPragma) {
    EXPECT_EQ(withSpellingsForClang("  #define UNROLL #pragma unroll 4  // as nvcc allows\nx;"),
              "  #define UNROLL _Pragma(\" unroll 4\")  // as nvcc allows\nx;");
    const std::string twoLines = "#define UNROLL\n#pragma once\n";
    EXPECT_EQ(withSpellingsForClang(twoLines), twoLines);
}

TEST(Spellings, KeepEveryLineOfAnyText) {
    const Arguments pieces{"#",   "define", "<",      ">",          "(",      "[",
                           "]",   ";",      ",",      ":",          "\"",     "'",
                           "\\",  "%",      "/*",     "//",         "R\"(",   "k",
                           "asm", "pragma", "unroll", "__shared__", "alignas"};
    std::mt19937 engine(2);
    for (int trial = 0; trial < 5000; ++trial) {
        const std::string source = jumble(pieces, trial % 14, engine);
        ASSERT_EQ(countOf(withSpellingsForClang(source, {1, 2}), "\n"), countOf(source, "\n"))
            << source;
    }
}

}  // namespace
}  // namespace primer::test
