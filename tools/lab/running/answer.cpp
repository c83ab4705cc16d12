#include "lab/running/answer.hpp"

#include <algorithm>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

constexpr size_t kMaxOtherFiles = 100;

std::vector<std::string> quotedIncludesIn(const std::string& source) {
    std::vector<std::string> names;
    for (const std::string& line : linesOf(source)) {
        const size_t open = line.find('"');
        const size_t close = line.find('"', open + 1);
        if (close == std::string::npos) continue;
        if (replaced(replaced(line.substr(0, open), " ", ""), "\t", "") == "#include")
            names.push_back(line.substr(open + 1, close - open - 1));
    }
    return names;
}

// The first that has a file gives it. A mistake need hold only what differs from the solution.
std::vector<fs::path> foldersFor(const Lab& lab, const fs::path& mainFile) {
    const fs::path file = fs::canonical(fs::absolute(mainFile).parent_path()) / mainFile.filename();
    const fs::path folder = file.parent_path();
    if (file == lab.folder / "starter.cu") return {lab.folder / "starter"};
    if (folder != lab.folder && folder != lab.folder / "mistakes") return {folder};
    return {folder / file.stem(), lab.folder / "solution", lab.folder / "starter", folder};
}

class AnswerReader {
public:
    AnswerReader(const Lab& lab, const fs::path& mainFile)
        : answer{readText(mainFile)}, folders_(foldersFor(lab, mainFile)) {
        for (const std::string& name : quotedIncludesIn(answer.source)) add(name);
        for (const std::string& name : lab.otherSources) add(name);
    }

    Answer answer;

private:
    // One that is not there may be the system's. If not, the compiler will say so.
    void add(const fs::path& written) {
        const fs::path path = written.lexically_normal();
        if (path.is_absolute() || answer.otherFiles.count(path) > 0) return;
        const auto folder =
            std::find_if(folders_.begin(), folders_.end(), [&](const fs::path& each) {
                std::error_code missing;
                return fs::is_regular_file(each / path, missing);
            });
        if (folder == folders_.end()) return;
        if (*path.begin() == "..")
            throw app::UsageError("the answer includes " + path.string() +
                                  ", which is outside its folder. Move that file into the folder.");
        if (answer.otherFiles.size() == kMaxOtherFiles)
            throw app::UsageError(app::format(
                "the answer includes more than the limit of %zu files", kMaxOtherFiles));
        const std::string& text = answer.otherFiles[path] = readText(*folder / path);
        for (const std::string& name : quotedIncludesIn(text)) add(path.parent_path() / name);
    }

    std::vector<fs::path> folders_;
};

}  // namespace

Answer readAnswer(const Lab& lab, const fs::path& mainFile) {
    return AnswerReader(lab, mainFile).answer;
}

}  // namespace primer::lab
