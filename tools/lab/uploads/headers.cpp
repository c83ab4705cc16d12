#include "lab/uploads/headers.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/running/includes.hpp"
#include "lab/uploads/file_names.hpp"

namespace primer::lab {
namespace {

// Each is known by its path in the download.
class UploadedFiles final : public SourceFiles {
public:
    UploadedFiles(const Uploads& uploads, const std::string& labName) : labName_(labName) {
        for (const Upload& upload : uploads) {
            byPath_.emplace(upload.node->path, &upload);
            if (upload.node->kind != TreeNode::Kind::File) continue;
            // Canvas renames a header that is handed in again, and Windows ignores letter case.
            const fs::path name = app::lowerCase(upload.name.filename());
            byFileName_.emplace(name, &upload);
            const Versioned stem = versionOf(name.stem(), labName);
            if (stem.version > 0)
                byFileName_.emplace(stem.base + name.extension().string(), &upload);
        }
    }

    const Upload& at(const fs::path& file) const { return *byPath_.at(file); }

    std::string textOf(const fs::path& file) const override { return at(file).node->text(); }

    std::optional<fs::path> find(const fs::path& written, const fs::path& includer) const override {
        const Upload& from = at(includer);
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
        if (found.empty()) return std::nullopt;
        return found.front()->node->path;
    }

private:
    std::string labName_;
    std::map<fs::path, const Upload*> byPath_;
    std::multimap<std::string, const Upload*> byFileName_;
};

}  // namespace

GatheredAnswer gatherAnswer(const Upload& main, const Uploads& uploads, const std::string& labName,
                            const std::vector<std::string>& otherSources) {
    const UploadedFiles files(uploads, labName);
    const FollowedIncludes followed = followIncludes(files, main.node->path, labName, otherSources);
    GatheredAnswer gathered{followed.answer, {}};
    for (const fs::path& file : followed.files) gathered.used.push_back(files.at(file));
    return gathered;
}

}  // namespace primer::lab
