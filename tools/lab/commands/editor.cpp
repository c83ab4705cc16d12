// The settings with which clangd reads a student's folder.
#include <unistd.h>

#include "app/files.hpp"
#include "lab/commands/commands.hpp"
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

}  // namespace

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
