// Finds the files of a student's answer among their uploads: the main .cu file, and its headers.
#include <algorithm>
#include <tuple>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/uploads/upload.hpp"

namespace primer::lab {
namespace {

// Comparing candidates reads them all, which is not worth doing for a whole project.
constexpr size_t kMostCandidatesToRead = 20;

// "work-1.zip/saxpy (2).cu" is in the series "work/saxpy", and has the versions 1 and 2.
struct Edition {
    fs::path series;
    std::pair<uint64_t, std::vector<unsigned long>> age;
};

Edition editionOf(const Upload& upload, const std::string& labName) {
    Edition edition{{}, {upload.origin.serial, {}}};
    for (const fs::path& part : upload.name) {
        const bool isFile = hasZipExtension(part) || hasCudaExtension(part);
        const Versioned name =
            isFile ? versionOf(app::lowerCase(part.stem()), labName) : Versioned{part};
        edition.series /= name.base;
        edition.age.second.push_back(name.version);
    }
    return edition;
}

Uploads newestOfEachSeries(const Uploads& sources, const std::string& labName) {
    std::map<fs::path, decltype(Edition::age)> newest;
    for (const Upload& source : sources) {
        const Edition edition = editionOf(source, labName);
        newest[edition.series] = std::max(newest[edition.series], edition.age);
    }
    return filtered(sources, [&](const Upload& source) {
        const Edition edition = editionOf(source, labName);
        return edition.age == newest[edition.series];
    });
}

// Drops a file that another one includes, and a copy of another one.
Uploads distinctMainFiles(const Uploads& sources, const Uploads& uploads,
                          const std::string& labName) {
    std::set<const TreeNode*> dropped;
    std::set<std::pair<std::string, std::map<std::string, std::string>>> answers;
    for (const Upload& source : sources) {
        try {
            const GatheredAnswer gathered = gatherAnswer(source, uploads, labName);
            for (size_t i = 1; i < gathered.used.size(); ++i) dropped.insert(gathered.used[i].node);
            if (!answers.emplace(gathered.answer.source, gathered.answer.otherFiles).second)
                dropped.insert(source.node);
        } catch (const app::UsageError&) {
            return sources;
        }
    }
    return preferring(sources, [&](const Upload& each) { return dropped.count(each.node) == 0; });
}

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

const Upload& latestAttemptAmong(const Uploads& uploads) {
    const auto rank = [](const Upload& upload) {
        return std::tuple(mayBeMainFile(upload.name), upload.origin.submitted,
                          upload.origin.serial);
    };
    return *std::max_element(uploads.begin(), uploads.end(),
                             [&](const Upload& a, const Upload& b) { return rank(a) < rank(b); });
}

Uploads candidatesAmong(const Uploads& mains, const Uploads& uploads, const std::string& labName) {
    if (mains.empty()) return {};
    const std::string& latestTime = latestAttemptAmong(mains).origin.submitted;
    Uploads sources = filtered(mains, [&](const Upload& upload) {
        return upload.node->isCudaFile() && upload.origin.submitted == latestTime;
    });
    if (sources.size() <= 1) return sources;

    const auto isNamed = [&](const Upload& source) { return isNamedForLab(source.name, labName); };
    sources = preferring(newestOfEachSeries(sources, labName), isNamed);
    if (isNamed(sources.front())) {
        const uint64_t lastSerial = latestAttemptAmong(sources).origin.serial;
        sources =
            filtered(sources, [&](const Upload& each) { return each.origin.serial == lastSerial; });
    }
    // A file beside a zip may be the instructor's fixed copy.
    sources = preferring(sources, [](const Upload& source) { return source.zip == nullptr; });
    if (sources.size() == 1 || sources.size() > kMostCandidatesToRead) return sources;
    return distinctMainFiles(sources, uploads, labName);
}

GatheredAnswer gatherAnswer(const Upload& main, const Uploads& uploads, const std::string& labName,
                            const std::vector<std::string>& otherSources) {
    const UploadedFiles files(uploads, labName);
    const FollowedIncludes followed = followIncludes(files, main.node->path, labName, otherSources);
    return {followed.answer,
            transformed(followed.files, [&](const fs::path& file) { return files.at(file); })};
}

}  // namespace primer::lab
