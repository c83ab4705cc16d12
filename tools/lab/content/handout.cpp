#include "lab/content/handout.hpp"

#include "lab/content/json_file.hpp"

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
    app::Json json = readTypedJson(lab.folder / "lab.json").value;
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

}  // namespace primer::lab
