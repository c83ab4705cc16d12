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
Uploads distinctMainFiles(const Uploads& sources, const Uploads& uploads, const Lab& lab) {
    std::set<const TreeNode*> dropped;
    std::set<std::pair<std::string, std::map<std::string, std::string>>> answers;
    for (const Upload& source : sources) {
        try {
            const GatheredAnswer gathered = gatherAnswer(source, uploads, lab);
            for (size_t i = 1; i < gathered.used.size(); ++i) dropped.insert(gathered.used[i].node);
            if (!answers.emplace(gathered.answer.source, gathered.answer.otherFiles).second)
                dropped.insert(source.node);
        } catch (const app::UsageError&) {
            return sources;
        }
    }
    return preferring(sources, [&](const Upload& each) { return dropped.count(each.node) == 0; });
}

using UploadsByName = std::multimap<std::string, const Upload*>;  // in lower case

// The upload that `from` means by the name `written`. Null if there is none.
const Upload* findHeader(const fs::path& written, const Upload& from, const UploadsByName& files,
                         const std::string& labName) {
    const fs::path wanted = (from.name.parent_path() / written).lexically_normal();
    const fs::path wantedName = app::lowerCase(written.filename());
    using Rank = std::tuple<bool, bool, std::string, uint64_t, bool, unsigned long>;
    std::map<Rank, std::vector<const Upload*>> byRank;
    // Canvas renames a header that is handed in again, and Windows ignores letter case.
    const std::string start = wantedName.stem();
    for (auto file = files.lower_bound(start);
         file != files.end() && app::startsWith(file->first, start); ++file) {
        const fs::path name = file->first;
        const Upload& upload = *file->second;
        const Versioned stem = versionOf(name.stem(), labName);
        if (name != wantedName && stem.base + name.extension().string() != wantedName) continue;
        // A header elsewhere will do, as it would with -I, but not in place of one of ours.
        const bool isInPlace =
            app::lowerCase(upload.name.parent_path()) == app::lowerCase(wanted.parent_path());
        if (upload.node == from.node || (!isInPlace && *written.begin() == "primer")) continue;
        byRank[{isInPlace, upload.zip == from.zip, upload.origin.submitted, upload.origin.serial,
                upload.name.filename() == written.filename(), stem.version}]
            .push_back(&upload);
    }
    if (byRank.empty()) return nullptr;
    const std::vector<const Upload*>& best = byRank.rbegin()->second;
    for (const Upload* other : best) {
        if (other->node->text() != best[0]->node->text())
            throw app::UsageError("two files could be the header " + written.string() + ": " +
                                  best[0]->node->path.string() + ", " + other->node->path.string());
    }
    return best[0];
}

}  // namespace

const Upload& latestAttemptAmong(const Uploads& uploads) {
    const auto rank = [](const Upload& upload) {
        return std::tuple(mayBeMainFile(upload.name), upload.origin.submitted,
                          upload.origin.serial);
    };
    return *std::max_element(uploads.begin(), uploads.end(),
                             [&](const Upload& a, const Upload& b) { return rank(a) < rank(b); });
}

Uploads candidatesAmong(const Uploads& mains, const Uploads& uploads, const Lab& lab) {
    if (mains.empty()) return {};
    const std::string& latestTime = latestAttemptAmong(mains).origin.submitted;
    Uploads sources = filtered(mains, [&](const Upload& upload) {
        return upload.node->isCudaFile() && upload.origin.submitted == latestTime;
    });
    if (sources.size() <= 1) return sources;

    const auto isNamed = [&](const Upload& source) { return isNamedForLab(source.name, lab.name); };
    sources = preferring(newestOfEachSeries(sources, lab.name), isNamed);
    if (isNamed(sources.front())) {
        const uint64_t lastSerial = latestAttemptAmong(sources).origin.serial;
        sources =
            filtered(sources, [&](const Upload& each) { return each.origin.serial == lastSerial; });
    }
    // A file beside a zip may be the instructor's fixed copy.
    sources = preferring(sources, [](const Upload& source) { return source.zip == nullptr; });
    if (sources.size() == 1 || sources.size() > kMostCandidatesToRead) return sources;
    return distinctMainFiles(sources, uploads, lab);
}

GatheredAnswer gatherAnswer(const Upload& main, const Uploads& uploads, const Lab& lab) {
    UploadsByName files;
    for (const Upload& upload : uploads) {
        if (upload.node->kind == TreeNode::Kind::File)
            files.emplace(app::lowerCase(upload.name.filename()), &upload);
    }
    std::map<fs::path, const Upload*> found{{main.node->path, &main}};
    const auto find = [&](const fs::path& written,
                          const fs::path& from) -> std::optional<fs::path> {
        const Upload* header = findHeader(written, *found.at(from), files, lab.name);
        if (header == nullptr) return std::nullopt;
        return found.emplace(header->node->path, header).first->first;
    };
    Uploads used;
    const auto read = [&](const fs::path& file) {
        return used.emplace_back(*found.at(file)).node->text();
    };
    const Answer answer = followIncludes({find, read}, main.node->path, lab);
    return {answer, used};
}

}  // namespace primer::lab
