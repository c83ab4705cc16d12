#include "lab/uploads/includes.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/uploads/file_names.hpp"
#include "lab/uploads/tokens.hpp"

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

class Gatherer {
public:
    Gatherer(const Uploads& uploads, const std::string& labName) : labName_(labName) {
        for (const Upload& upload : uploads) {
            if (upload.node->kind != TreeNode::Kind::File) continue;
            // Canvas renames a header that is handed in again, and Windows ignores letter case.
            const fs::path name = app::lowerCase(upload.name.filename());
            byFileName_.emplace(name, &upload);
            const Versioned stem = versionOf(name.stem(), labName);
            if (stem.version > 0)
                byFileName_.emplace(stem.base + name.extension().string(), &upload);
        }
    }

    GatheredAnswer gather(const Upload& main, const std::vector<std::string>& otherSources) {
        gathered_.answer.source = textOf(main, labName_ + ".cu");
        for (const std::string& name : otherSources) include(name, main, "");
        return gathered_;
    }

private:
    // Gathers what the file includes, and corrects each #include that would not find it.
    std::string textOf(const Upload& upload, const fs::path& place) {
        places_[upload.node] = place;
        gathered_.used.push_back(upload);
        if (gathered_.used.size() > 1 + kMaxIncludedFiles)
            throw app::UsageError(app::format(
                "the answer includes more than the limit of %zu files", kMaxIncludedFiles));
        const std::string text = upload.node->text();
        std::string corrected;
        size_t copied = 0;
        for (const std::string_view name : includedNames(text)) {
            const size_t start = name.data() - text.data();
            corrected += text.substr(copied, start - copied);
            corrected += include(std::string(name), upload, place.parent_path());
            copied = start + name.size();
        }
        return corrected + text.substr(copied);
    }

    // Returns the name by which a file in `folder` of the build reaches the header.
    std::string include(const std::string& name, const Upload& from, const fs::path& folder) {
        const fs::path written = replaced(name, "\\", "/");
        const Upload* header = written.is_absolute() ? nullptr : find(written, from);
        if (header == nullptr) return name;
        if (places_.count(header->node) == 0) {
            const fs::path place = placeInBuild(folder / written);
            gathered_.answer.otherFiles[place] = textOf(*header, place);
        }
        return ("/" / places_[header->node]).lexically_relative("/" / folder);
    }

    const Upload* find(const fs::path& written, const Upload& from) const {
        const fs::path wanted = (from.name.parent_path() / written).lexically_normal();
        const auto isInPlace = [&](const Upload& upload) {
            return app::lowerCase(upload.name.parent_path()) ==
                   app::lowerCase(wanted.parent_path());
        };
        const auto rank = [&](const Upload& upload) {
            return std::tuple(isInPlace(upload), upload.zip == from.zip, upload.origin.submitted,
                              upload.origin.serial, upload.name.filename() == written.filename(),
                              versionOf(upload.name.stem(), labName_).version);
        };
        std::vector<const Upload*> found;
        const auto [first, last] = byFileName_.equal_range(app::lowerCase(written.filename()));
        for (auto entry = first; entry != last; ++entry) {
            // A header elsewhere will do, as it would with -I, but not in place of one of ours.
            if (entry->second->node != from.node &&
                (isInPlace(*entry->second) || *written.begin() != "primer"))
                found.push_back(entry->second);
        }
        std::stable_sort(found.begin(), found.end(),
                         [&](const Upload* a, const Upload* b) { return rank(*a) > rank(*b); });
        for (size_t i = 1; i < found.size() && rank(*found[i]) == rank(*found[0]); ++i) {
            if (found[i]->node->text() != found[0]->node->text())
                throw app::UsageError("two files could be the header " + written.string() + ": " +
                                      found[0]->node->path.string() + ", " +
                                      found[i]->node->path.string());
        }
        return found.empty() ? nullptr : found.front();
    }

    std::string labName_;
    std::multimap<std::string, const Upload*> byFileName_;
    std::map<const TreeNode*, fs::path> places_;
    GatheredAnswer gathered_;
};

}  // namespace

GatheredAnswer gatherAnswer(const Upload& main, const Uploads& uploads, const std::string& labName,
                            const std::vector<std::string>& otherSources) {
    return Gatherer(uploads, labName).gather(main, otherSources);
}

}  // namespace primer::lab
