#include "lab/running/answer.hpp"

#include <utility>

#include "lab/running/includes.hpp"

namespace primer::lab {
namespace {

// The first that has a file gives it. A mistake need hold only what differs from the solution.
std::vector<fs::path> foldersFor(const Lab& lab, const fs::path& mainFile) {
    const fs::path file = fs::canonical(fs::absolute(mainFile).parent_path()) / mainFile.filename();
    const fs::path folder = file.parent_path();
    if (file == lab.folder / "starter.cu") return {lab.folder / "starter"};
    if (folder != lab.folder && folder != lab.folder / "mistakes") return {folder};
    return {folder / file.stem(), lab.folder / "solution", lab.folder / "starter", folder};
}

// Each is known by its path from the main file's folder.
class FilesOnDisk final : public SourceFiles {
public:
    FilesOnDisk(const Lab& lab, fs::path mainFile)
        : mainFile_(std::move(mainFile)), folders_(foldersFor(lab, mainFile_)) {}

    std::optional<fs::path> find(const fs::path& written, const fs::path& from) const override {
        fs::path file = (from.parent_path() / written).lexically_normal();
        if (pathTo(file).empty()) return std::nullopt;
        return file;
    }

    std::string textOf(const fs::path& file) const override { return readText(pathTo(file)); }

private:
    // Empty if no folder has it.
    fs::path pathTo(const fs::path& file) const {
        if (file == mainFile_.filename()) return mainFile_;
        for (const fs::path& folder : folders_) {
            std::error_code missing;
            if (fs::is_regular_file(folder / file, missing)) return folder / file;
        }
        return {};
    }

    fs::path mainFile_;
    std::vector<fs::path> folders_;
};

}  // namespace

Answer readAnswer(const Lab& lab, const fs::path& mainFile) {
    const FilesOnDisk files(lab, mainFile);
    return followIncludes(files, mainFile.filename(), lab.name, lab.otherSources).answer;
}

}  // namespace primer::lab
