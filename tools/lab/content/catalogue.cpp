#include "lab/content/catalogue.hpp"

#include <algorithm>
#include <tuple>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/files.hpp"
#include "lab/content/text.hpp"
#include "support/installation.hpp"

namespace primer::lab {

fs::path shippedLabsFolder() {
    return support::shareFolder() / "labs";
}

fs::path toolFile(const std::string& name) {
    return support::shareFolder() / "tools/lab/files" / name;
}

std::vector<Lab> labsIn(const fs::path& folder) {
    if (fs::exists(folder / "lab.json")) return {loadLab(folder)};
    std::vector<Lab> labs;
    for (const fs::path& entry : listFolder(folder)) {
        if (fs::exists(entry / "lab.json")) labs.push_back(loadLab(entry));
    }
    std::sort(labs.begin(), labs.end(), [](const Lab& a, const Lab& b) {
        return std::tie(a.order, a.name) < std::tie(b.order, b.name);
    });
    return labs;
}

Lab findLab(const std::string& nameOrFolder) {
    const bool isFolder = fs::exists(fs::path(nameOrFolder) / "lab.json");
    // A path needs no look at the shipped labs, which an autograder does not have.
    if (isFolder && nameOrFolder.find_first_of("./") != std::string::npos)
        return loadLab(nameOrFolder);
    std::vector<std::string> names;
    for (const Lab& lab : labsIn(shippedLabsFolder())) {
        names.push_back(lab.name);
        if (lab.name != nameOrFolder) continue;
        if (!isFolder || fs::equivalent(nameOrFolder, lab.folder)) return lab;
        throw app::UsageError("'" + lab.name +
                              "' is both a shipped lab and a folder here. Write ./" + lab.name +
                              " or " + shellWord(lab.folder));
    }
    if (isFolder) return loadLab(nameOrFolder);
    throw app::UsageError(
        "'" + nameOrFolder +
        "' is neither a folder with a lab.json nor one of: " + app::join(names, ", "));
}

Lab findLabToGrade(const std::string& nameOrFolder) {
    Lab lab = findLab(nameOrFolder);
    if (!lab.withheldCases.empty())
        throw app::UsageError(
            nameOrFolder +
            " is a handout's copy, which lacks the hidden cases. Name the lab's own folder.");
    return lab;
}

}  // namespace primer::lab
