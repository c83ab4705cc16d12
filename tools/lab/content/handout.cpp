#include "lab/content/handout.hpp"

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/json_file.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {

void addFilesForGrader(FileSet& files, const Lab& lab, const fs::path& as) {
    std::vector<std::string> names{"lab.json", "reference.cpp", "hints.md"};
    if (lab.hasGenerator()) names.emplace_back(kGeneratorFile);
    if (lab.hasCustomCheck()) names.emplace_back(kCheckFile);
    // So that an untouched starter is not taken for the student's answer.
    for (const char* name : {"starter.cu", "starter"}) {
        if (fs::exists(lab.folder / name)) names.emplace_back(name);
    }
    for (const std::string& name : names) addFiles(files, lab.folder / name, as / name);
}

void addFilesForStudent(FileSet& files, const Lab& lab, const fs::path& as) {
    addFilesForGrader(files, lab, as);
    app::Json json = readTypedJson(lab.folder / "lab.json");
    size_t hidden = 0;
    // Each keeps its place in the list, because a case's inputs depend on that.
    for (app::Json& each : json["cases"]) {
        if (!each.value("hidden", false)) continue;
        each.erase("values");
        each["name"] = hiddenCaseName(++hidden);
        each["withheld"] = true;
    }
    if (hidden > 0) files[as / "lab.json"] = app::jsonText(json);
}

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
