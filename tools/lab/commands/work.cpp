// Finds the work in a student's folder, and the lab that it answers.
#include <algorithm>

#include "app/errors.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/ranges.hpp"

namespace primer::lab {
namespace {

bool isSourceFor(const Lab& lab, const fs::path& file) {
    return app::lowerCase(file.filename()) == app::lowerCase(lab.sourceName());
}

Lab labOf(const fs::path& folder, const std::vector<fs::path>& files) {
    if (fs::exists(folder / kOwnFolder / "lab.json")) return loadLab(folder / kOwnFolder);
    std::vector<Lab> matches;
    for (const Lab& lab : labsIn(shippedLabsFolder())) {
        if (anyOf(files, [&](const fs::path& file) { return isSourceFor(lab, file); }))
            matches.push_back(lab);
    }
    if (matches.size() == 1) return matches.front();
    if (!matches.empty())
        throw app::UsageError(
            folder.string() +
            " has files for several labs. Name one of the files, or say which lab with --lab.");
    throw app::UsageError(
        folder.string() +
        " has no file that is named for a lab, such as saxpy.cu. Begin with `lab start NAME DIR`, "
        "or say which lab with --lab. A folder from your instructor needs its hidden .lab folder.");
}

}  // namespace

Work findWork(const WorkOptions& options) {
    const fs::path given = options.path;
    if (!fs::exists(given)) {
        throw app::UsageError("there is no folder or file " + given.string() +
                              ". Name the folder that `lab start` made.");
    }
    const bool isFile = !fs::is_directory(given);
    const fs::path folder = isFile ? fs::absolute(given).parent_path() : given;
    const std::vector<fs::path> files = isFile ? std::vector{given} : listFolder(folder);
    const Lab lab = options.lab.empty() ? labOf(folder, files) : findLab(options.lab);
    if (isFile) return {lab, folder, given};
    const auto otherCase = std::find_if(
        files.begin(), files.end(), [&](const fs::path& file) { return isSourceFor(lab, file); });
    const fs::path exact = folder / lab.sourceName();
    return {lab, folder, fs::exists(exact) || otherCase == files.end() ? exact : *otherCase};
}

std::string sameWork(const WorkOptions& options) {
    return shellWord(options.path) +
           (options.lab.empty() ? "" : " --lab " + shellWord(options.lab));
}

}  // namespace primer::lab
