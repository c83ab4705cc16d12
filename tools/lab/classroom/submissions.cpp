#include "lab/classroom/submissions.hpp"

#include <algorithm>
#include <set>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/classroom/fingerprint.hpp"
#include "lab/classroom/uploads.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

using Uploads = std::vector<Upload>;

constexpr size_t kMaxStudents = 10'000;
constexpr size_t kFilesNamed = 5;

template <typename Test>
Uploads those(const Uploads& uploads, Test test) {
    Uploads kept;
    std::copy_if(uploads.begin(), uploads.end(), std::back_inserter(kept), test);
    return kept;
}

bool isSource(const Upload& upload) {
    std::error_code ignored;
    return hasCudaExtension(upload.name) &&
           fs::is_regular_file(fs::symlink_status(upload.path, ignored));
}

// Unlike a report or a picture, these deserve a mention when they are not graded.
bool mayHoldCode(const Upload& upload) {
    static const std::set<std::string> kKinds{".c",  ".cpp", ".h",   ".hpp", ".ipynb", ".zip",
                                              ".7z", ".rar", ".tar", ".gz",  ".tgz"};
    const std::string name = app::lowerCase(upload.name);
    return app::contains(name, ".cu") || kKinds.count(fs::path(name).extension()) > 0;
}

// The sources that no later upload of the same name, in the same folder, replaces.
// If some are named for the lab, only those.
Uploads candidatesAmong(const Uploads& uploads, const std::string& labName) {
    const auto parts = [&](const Upload& upload) {
        return versionOf(app::lowerCase(fs::path(upload.name).stem()), labName);
    };
    const auto series = [&](const Upload& upload) {
        return upload.path.parent_path() / parts(upload).base;
    };
    const auto age = [&](const Upload& upload) {
        return std::pair(upload.serial, parts(upload).version);
    };

    const Uploads sources = those(uploads, isSource);
    std::map<fs::path, std::pair<unsigned long long, unsigned long>> newest;
    for (const Upload& source : sources)
        newest[series(source)] = std::max(newest[series(source)], age(source));
    Uploads latest =
        those(sources, [&](const Upload& source) { return age(source) == newest[series(source)]; });
    Uploads named = those(latest, [&](const Upload& source) {
        return parts(source).base == app::lowerCase(labName);
    });
    return named.empty() ? latest : named;
}

std::string listOf(const Uploads& uploads, const fs::path& folder) {
    std::vector<std::string> names;
    for (size_t i = 0; i < std::min(kFilesNamed, uploads.size()); ++i) {
        std::error_code ignored;
        names.push_back(uploads[i].path.lexically_relative(folder).string() +
                        (fs::is_symlink(uploads[i].path, ignored) ? " (a link)" : ""));
    }
    if (uploads.size() > kFilesNamed)
        names.push_back(app::format("%zu more", uploads.size() - kFilesNamed));
    return app::join(names, ", ");
}

Submission choose(const Owner& owner, Uploads uploads, const fs::path& folder,
                  const std::string& labName) {
    const auto without = [&](const std::string& why) {
        return Submission{owner.student, owner.id, false, {}, why};
    };
    std::sort(uploads.begin(), uploads.end(),
              [](const Upload& a, const Upload& b) { return a.path < b.path; });
    const Uploads candidates = candidatesAmong(uploads, labName);
    if (uploads.empty()) return without("the folder is empty");
    if (candidates.empty())
        return without("no .cu file (archives are not opened), only " + listOf(uploads, folder));
    if (candidates.size() > 1)
        return without("several .cu files could be the answer: " + listOf(candidates, folder));

    const Upload& chosen = candidates.front();
    const Uploads others = those(uploads, [&](const Upload& upload) {
        return upload.path != chosen.path && mayHoldCode(upload);
    });
    try {
        return {owner.student,
                owner.id,
                chosen.isLate,
                chosen.path.lexically_relative(folder),
                others.empty() ? "" : "passed over: " + listOf(others, folder),
                readText(chosen.path)};
    } catch (const app::UsageError& error) {
        return without(error.what());
    }
}

}  // namespace

std::string Submission::key() const {
    constexpr size_t kMostBytes = 150;
    const std::string whole = id.empty() ? student : student + " (" + id + ")";
    const std::string fit = printableLine(whole.substr(0, kMostBytes));
    // The mark keeps apart names that have become alike, and a folder that is named like a key.
    const bool isPlain = fit == whole && !app::contains(student, "(");
    return isPlain ? whole : fit + " " + fingerprintOf(student + "/" + id).substr(0, 8);
}

std::vector<Submission> findSubmissions(const fs::path& folder, const std::string& labName,
                                        const fs::path& leftOut) {
    const std::map<Owner, Uploads> byOwner = uploadsByOwner(folder, labName, leftOut);
    if (byOwner.size() > kMaxStudents)
        throw app::UsageError(app::format("%s has more than the limit of %zu students",
                                          folder.c_str(), kMaxStudents));
    std::vector<Submission> submissions;
    submissions.reserve(byOwner.size());
    for (const auto& [owner, uploads] : byOwner)
        submissions.push_back(choose(owner, uploads, folder, labName));
    return submissions;
}

Submission findOneSubmission(const fs::path& folder, const std::string& labName) {
    return choose({}, uploadsIn(folder), folder, labName);
}

}  // namespace primer::lab
