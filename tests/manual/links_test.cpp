// Every link between the manual's pages must lead to a file, and to a heading if it names one.
#include <cctype>
#include <regex>
#include <set>
#include <sstream>

#include "app/files.hpp"
#include "app/text.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> proseLinesOf(const fs::path& page) {
    std::istringstream text(app::readFile(page, 1 << 20));
    std::vector<std::string> lines;
    bool isCode = false;
    for (std::string line; std::getline(text, line);) {
        if (app::startsWith(app::trimmed(line), "```")) isCode = !isCode;
        if (!isCode) lines.push_back(line);
    }
    return lines;
}

// As GitHub makes them: in lower case, with dashes for spaces, and with no other punctuation.
std::set<std::string> anchorsOf(const fs::path& page) {
    std::set<std::string> anchors;
    for (const std::string& line : proseLinesOf(page)) {
        if (!app::startsWith(line, "#")) continue;
        std::string anchor;
        for (const char c : app::lowerCase(line.substr(line.find(' ') + 1))) {
            if (c == ' ' || c == '-') anchor += '-';
            if (c == '_' || std::isalnum(static_cast<unsigned char>(c))) anchor += c;
        }
        anchors.insert(anchor);
    }
    return anchors;
}

std::vector<std::string> brokenLinksOf(const fs::path& page) {
    static const std::regex link(R"(\]\(([^)#]*)(#([^)]*))?\))");
    std::vector<std::string> broken;
    for (const std::string& line : proseLinesOf(page)) {
        if (!app::contains(line, "](")) continue;
        for (std::sregex_iterator at(line.begin(), line.end(), link), end; at != end; ++at) {
            const std::string path = (*at)[1];
            if (app::contains(path, "://")) continue;
            const fs::path target = path.empty() ? page : page.parent_path() / path;
            const bool namesHeading = (*at)[3].matched;
            if (!fs::exists(target) || (namesHeading && anchorsOf(target).count((*at)[3]) == 0))
                broken.push_back(path + (*at)[2].str());
        }
    }
    return broken;
}

TEST(ManualLinks, AllLeadSomewhere) {
    const fs::path root = PRIMER_SOURCE_DIR;
    std::vector<fs::path> pages{root / "README.md"};
    for (const char* folder : {"docs", "labs", "samples", "tests", "tools"}) {
        for (const auto& entry : fs::recursive_directory_iterator(root / folder)) {
            if (entry.path().extension() == ".md") pages.push_back(entry.path());
        }
    }
    EXPECT_GT(pages.size(), 50U);
    for (const fs::path& page : pages)
        EXPECT_EQ(brokenLinksOf(page), std::vector<std::string>{}) << page;
}

TEST(ManualLinks, AMissingFileOrHeadingIsFound) {
    const support::ScratchFolder folder;
    app::writeFile(folder / "b.md", "## The `--json` flag, again\n```\n# Comment\n```\n");
    app::writeFile(folder / "a.md",
                   "# Top\n[a](#top) [b](b.md#the---json-flag-again) [c](https://example.org)\n"
                   "![d](gone.png) [e](b.md#comment) [f](#end)\n```\nrows[i](x)\n```\n");
    EXPECT_EQ(brokenLinksOf(folder / "a.md"),
              (std::vector<std::string>{"gone.png", "b.md#comment", "#end"}));
}

}  // namespace
}  // namespace primer::test
