#include "lab/running/answer.hpp"

#include <cinttypes>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

constexpr size_t kMaxIncludedFiles = 100;

// What stands between the quotes of each #include, as views into `source`.
std::vector<std::string_view> includedNames(std::string_view source) {
    const std::vector<std::string_view> tokens = tokensOf(source);
    std::vector<std::string_view> names;
    for (size_t i = 2; i < tokens.size(); ++i) {
        const std::string_view name = tokens[i];
        if (tokens[i - 2] == "#" && tokens[i - 1] == "include" && name.size() > 2 &&
            name.front() == '"' && name.back() == '"')
            names.push_back(name.substr(1, name.size() - 2));
    }
    return names;
}

// The build has nothing above the main file's folder and no hidden names, so these are renamed.
fs::path placeInBuild(const fs::path& wanted) {
    fs::path place;
    for (const fs::path& part : wanted.lexically_normal())
        place /= part == ".." ? "parent" : (part.string()[0] == '.' ? "_" : "") + part.string();
    return place;
}

struct Follower {
    const SourceFiles& files;
    std::map<fs::path, fs::path> places{};  // in the build
    Answer answer{};

    // Gathers what the file includes, and corrects each #include that would not find it.
    std::string textOf(const fs::path& file, const fs::path& place) {
        places[file] = place;
        if (places.size() > 1 + kMaxIncludedFiles)
            throw app::UsageError(app::format(
                "the answer includes more than the limit of %zu files", kMaxIncludedFiles));
        const std::string text = files.read(file);
        std::string corrected;
        size_t copied = 0;
        for (const std::string_view name : includedNames(text)) {
            const size_t start = name.data() - text.data();
            corrected += text.substr(copied, start - copied);
            corrected += include(std::string(name), file, place.parent_path());
            copied = start + name.size();
        }
        return corrected + text.substr(copied);
    }

    // Returns the name by which a file in `folder` of the build reaches the header.
    std::string include(const std::string& name, const fs::path& from, const fs::path& folder) {
        const fs::path written = replaced(name, "\\", "/");
        const std::optional<fs::path> header =
            written.is_absolute() ? std::nullopt : files.find(written, from);
        if (!header) return name;
        if (places.count(*header) == 0) {
            const fs::path place = placeInBuild(folder / written);
            answer.otherFiles[place] = textOf(*header, place);
        }
        return ("/" / places[*header]).lexically_relative("/" / folder);
    }
};

// The first that has a file gives it. A mistake need hold only what differs from the solution.
std::vector<fs::path> foldersFor(const Lab& lab, const fs::path& mainFile) {
    const fs::path file = fs::canonical(fs::absolute(mainFile).parent_path()) / mainFile.filename();
    const fs::path folder = file.parent_path();
    if (file == lab.folder / "starter.cu") return {lab.folder / "starter"};
    if (folder != lab.folder && folder != lab.folder / "mistakes") return {folder};
    return {folder / file.stem(), lab.folder / "solution", lab.folder / "starter", folder};
}

}  // namespace

Answer followIncludes(const SourceFiles& files, const fs::path& mainFile, const Lab& lab) {
    Follower follower{files};
    follower.answer.source = follower.textOf(mainFile, lab.sourceName());
    for (const std::string& name : lab.otherSources) follower.include(name, mainFile, "");
    return follower.answer;
}

Answer readAnswer(const Lab& lab, const fs::path& mainFile) {
    const std::vector<fs::path> folders = foldersFor(lab, mainFile);
    // A file is known by its path from the main one's folder. Empty if no folder has it.
    const auto onDisk = [&](const fs::path& file) {
        if (file == mainFile.filename()) return mainFile;
        for (const fs::path& folder : folders) {
            std::error_code missing;
            if (fs::is_regular_file(folder / file, missing)) return folder / file;
        }
        return fs::path();
    };
    const auto find = [&](const fs::path& written, const fs::path& from) {
        const fs::path file = (from.parent_path() / written).lexically_normal();
        return onDisk(file).empty() ? std::nullopt : std::optional(file);
    };
    const auto read = [&](const fs::path& file) { return readText(onDisk(file)); };
    return followIncludes({find, read}, mainFile.filename(), lab);
}

// FNV-1a, because std::hash may differ between builds.
std::string fingerprintOf(const std::string& bytes) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
    return app::format("%016" PRIx64, hash);
}

std::string codeFingerprintOf(const Answer& answer) {
    std::string code;
    const auto add = [&](const std::string& source) {
        for (const std::string_view token : tokensOf(source)) code.append(token).append("\n");
    };
    add(answer.source);
    for (const auto& file : answer.otherFiles) add(file.second);
    return code.empty() ? "" : fingerprintOf(code);
}

}  // namespace primer::lab
