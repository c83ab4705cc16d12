#include "lab/content/hints.hpp"

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/files.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {

std::vector<Hint> readHints(const Lab& lab) {
    const fs::path file = lab.folder / "hints.md";
    std::vector<Hint> hints;
    for (const std::string& line : linesOf(readText(file))) {
        if (app::startsWith(line, "##") && !app::startsWith(line, "###")) {
            hints.push_back({app::trimmed(replaced(line.substr(2), "\u00a0", " ")), ""});
        } else if (!hints.empty() && !(hints.back().text.empty() && line.empty())) {
            hints.back().text += line + "\n";
        }
    }
    if (hints.empty())
        throw app::UsageError(file.string() + " has no hints: start each with a line \"## Title\"");
    for (Hint& hint : hints) hint.text.erase(hint.text.find_last_not_of(" \n") + 1);
    return hints;
}

}  // namespace primer::lab
