// A student's folder: the work and the lab that it holds, and the settings with which clangd reads
// it.
#include <unistd.h>

#include <algorithm>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/ranges.hpp"
#include "support/installation.hpp"

namespace primer::lab {
namespace {

constexpr const char* kClangdSettings = ".clangd";
constexpr const char* kHeaderPaths = ".cache/clangd/compile_flags.txt";

std::string headerPaths(const std::vector<std::string>& ownHeaders) {
    std::string flags;
    for (const char* name : {"include", "cccl"})
        flags += "-isystem" + (support::emulatorFolder() / name).string() + "\n";
    // clangd starts from the folder that holds these flags.
    for (const std::string& name : ownHeaders) flags += "-I../../" + name + "\n";
    return flags + "-I" + (support::shareFolder() / "common/include").string() + "\n";
}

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

void addEditorFiles(FileSet& files, const fs::path& folder,
                    const std::vector<std::string>& ownHeaders) {
    if (fs::exists(folder / kClangdSettings) || files.count(kClangdSettings) > 0) return;
    addFiles(files, support::shareFolder() / kClangdSettings, kClangdSettings);
    // A handout must not show its instructor's paths. The student's first check fills them in.
    const bool isHandout = files.count(fs::path(kOwnFolder) / "lab.json") > 0;
    files[kHeaderPaths] = isHandout ? "" : headerPaths(ownHeaders);
}

void mendEditorFiles(const fs::path& folder) {
    const fs::path file = folder / kHeaderPaths;
    const bool isOurs = fs::exists(folder / kOwnFolder / "lab.json") && !fs::is_symlink(file);
    if (isOurs && access(file.c_str(), W_OK) == 0 && access(file.parent_path().c_str(), W_OK) == 0)
        app::writeFile(file, headerPaths({}));
}

}  // namespace primer::lab
