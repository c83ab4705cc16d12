#include "support/shell.hpp"

#include "support/programs.hpp"

namespace primer::test {
namespace {

TEST(Shell, QuotesOnlyWhatAShellWouldChange) {
    EXPECT_EQ(support::shellWord("/usr/bin/g++-12"), "/usr/bin/g++-12");
    for (const std::string word : {"", "my work", "it's", "$HOME", "a;b", "*", "~"}) {
        const std::string line = "printf '<%s>' " + support::shellWord(word) + " end";
        EXPECT_EQ(support::run({{"sh", "-c", line}}).out, "<" + word + "><end>");
    }
}

TEST(Shell, SplitsALineAndRunsNothing) {
    EXPECT_EQ(support::shellWords(" 'a b'  c\\ d e"), (Arguments{"a b", "c d", "e"}));
    EXPECT_EQ(support::shellWords("$(echo a) b"), Arguments{"$(echo a) b"});
    EXPECT_EQ(support::shellWords("'open"), Arguments{"'open"});
}

}  // namespace
}  // namespace primer::test
