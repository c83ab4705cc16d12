#include "lab/running/includes.hpp"

#include <map>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/content/tokens.hpp"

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

class Follower {
public:
    explicit Follower(const SourceFiles& files) : files_(files) {}

    FollowedIncludes follow(const fs::path& mainFile, const std::string& labName,
                            const std::vector<std::string>& otherSources) {
        followed_.answer.source = textOf(mainFile, labName + ".cu");
        for (const std::string& name : otherSources) include(name, mainFile, "");
        return followed_;
    }

private:
    // Gathers what the file includes, and corrects each #include that would not find it.
    std::string textOf(const fs::path& file, const fs::path& place) {
        places_[file] = place;
        followed_.files.push_back(file);
        if (followed_.files.size() > 1 + kMaxIncludedFiles)
            throw app::UsageError(app::format(
                "the answer includes more than the limit of %zu files", kMaxIncludedFiles));
        const std::string text = files_.textOf(file);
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
            written.is_absolute() ? std::nullopt : files_.find(written, from);
        if (!header) return name;
        if (places_.count(*header) == 0) {
            const fs::path place = placeInBuild(folder / written);
            followed_.answer.otherFiles[place] = textOf(*header, place);
        }
        return ("/" / places_[*header]).lexically_relative("/" / folder);
    }

    const SourceFiles& files_;
    std::map<fs::path, fs::path> places_;  // in the build
    FollowedIncludes followed_;
};

}  // namespace

FollowedIncludes followIncludes(const SourceFiles& files, const fs::path& mainFile,
                                const std::string& labName,
                                const std::vector<std::string>& otherSources) {
    return Follower(files).follow(mainFile, labName, otherSources);
}

}  // namespace primer::lab
