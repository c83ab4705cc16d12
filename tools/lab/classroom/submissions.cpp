#include "lab/classroom/submissions.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <tuple>

#include "app/text.hpp"
#include "lab/classroom/fingerprint.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

constexpr int kMaxDepth = 8;
constexpr size_t kFilesNamed = 5;

// "saxpy-2" and "saxpy (2)" are the second resubmission of "saxpy".
struct Versioned {
    std::string base;
    unsigned long version = 0;
};

struct Upload {
    fs::path path;
    std::string name;  // the student's own, without what Canvas or Moodle put before it
    unsigned long long serial = 0;  // Canvas numbers uploads in order
    bool isLate = false;
};

struct Owner {
    std::string student;
    std::string id;

    bool operator<(const Owner& other) const {
        return std::tie(student, id) < std::tie(other.student, other.id);
    }
};

bool isClutter(const fs::path& path) {
    const std::string name = app::lowerCase(path.filename());
    static const std::set<std::string> kClutter{"__macosx",           ".ds_store", "thumbs.db",
                                                "desktop.ini",        ".git",      ".lab",
                                                ".ipynb_checkpoints", ".vscode"};
    return app::startsWith(name, "._") || kClutter.count(name) > 0;
}

bool isPlainFolder(const fs::path& path) {
    return fs::is_directory(fs::symlink_status(path));
}

class Matcher {
public:
    Matcher(fs::path folder, const std::string& labName)
        : folder_(std::move(folder)), labName_(app::lowerCase(labName)) {}

    // Links are not followed, since one could point at the solution.
    void collect(const fs::path& path, Upload upload, std::vector<Upload>& uploads,
                 int depth = 0) const {
        std::error_code unreadable;
        fs::directory_iterator entries;
        if (isPlainFolder(path) && depth < kMaxDepth)
            entries = fs::directory_iterator(path, unreadable);
        if (!isPlainFolder(path) || depth == kMaxDepth || unreadable) {
            upload.path = path;
            uploads.push_back(upload);
        }
        for (const fs::path& entry : entries) {
            upload.name = entry.filename();
            if (!isClutter(entry)) collect(entry, upload, uploads, depth + 1);
        }
    }

    std::pair<Owner, Upload> identify(const fs::path& entry,
                                      const std::set<std::string>& stems) const {
        static const std::regex kMoodle(R"((.+)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?)");
        static const std::regex kCanvas(R"((.+?)(_late)?_(\d+)_(\d{1,18})_(.+))",
                                        std::regex::icase);
        const std::string name = entry.filename();
        std::smatch parts;
        if (std::regex_match(name, parts, kMoodle))
            return {{parts[1], parts[2]}, {entry, parts[3]}};
        if (std::regex_match(name, parts, kCanvas))
            return {{parts[1], parts[3]},
                    {entry, parts[5], std::stoull(parts[4]), parts[2].matched}};
        if (isPlainFolder(entry)) return {{name, ""}, {entry, name}};

        // On its own, "student-1" is a name. Beside "student", it is a resubmission.
        const std::string stem = entry.stem();
        const std::string base = versionOf(stem).base;
        const std::string student = withoutLabName(base);
        const bool isResubmission = student != base || stems.count(base) > 0;
        return {{isResubmission ? student : stem, ""}, {entry, name}};
    }

    Submission choose(const Owner& owner, std::vector<Upload> uploads) const {
        std::sort(uploads.begin(), uploads.end(),
                  [](const Upload& a, const Upload& b) { return a.path < b.path; });
        const std::vector<Upload> sources = keep(uploads, isSource);
        const std::vector<Upload> named =
            keep(sources, [&](const Upload& upload) { return isNamedForLab(upload); });
        const std::vector<Upload> latest = latestOf(named.empty() ? sources : named);

        Submission submission{owner.student, owner.id, false, {}, ""};
        if (latest.size() != 1) {
            submission.note = whyNoneOf(uploads, latest);
            return submission;
        }
        submission.file = relative(latest.front());
        submission.isLate = latest.front().isLate;
        const std::vector<Upload> others =
            keep(sources, [&](const Upload& upload) { return upload.path != latest.front().path; });
        if (!others.empty()) submission.note = "passed over: " + listOf(others);
        return submission;
    }

private:
    template <typename Test>
    static std::vector<Upload> keep(const std::vector<Upload>& uploads, Test test) {
        std::vector<Upload> kept;
        std::copy_if(uploads.begin(), uploads.end(), std::back_inserter(kept), test);
        return kept;
    }

    static bool isSource(const Upload& upload) {
        return app::lowerCase(fs::path(upload.name).extension()) == ".cu" &&
               fs::is_regular_file(fs::symlink_status(upload.path));
    }

    bool endsWithLabName(const std::string& stem) const {
        return stem.size() >= labName_.size() &&
               app::lowerCase(stem.substr(stem.size() - labName_.size())) == labName_;
    }

    Versioned versionOf(const std::string& stem) const {
        static const std::regex kVersion(R"((.+?)(?:-(\d{1,3})| ?\((\d{1,3})\)))");
        std::smatch parts;
        // A lab's own name may end in a number.
        if (endsWithLabName(stem) || !std::regex_match(stem, parts, kVersion)) return {stem};
        return {parts[1], std::stoul(parts[2].str() + parts[3].str())};
    }

    Versioned versionOf(const Upload& upload) const {
        return versionOf(app::lowerCase(fs::path(upload.name).stem()));
    }

    bool isNamedForLab(const Upload& upload) const { return versionOf(upload).base == labName_; }

    // "ada" from "ada_saxpy".
    std::string withoutLabName(const std::string& stem) const {
        if (stem.size() < labName_.size() + 2 || !endsWithLabName(stem)) return stem;
        const size_t gap = stem.size() - labName_.size() - 1;
        return app::contains("_- ", stem.substr(gap, 1)) ? stem.substr(0, gap) : stem;
    }

    // Those that no later upload of the same name replaces.
    std::vector<Upload> latestOf(const std::vector<Upload>& uploads) const {
        std::map<std::string, std::pair<unsigned long long, unsigned long>> newest;
        const auto ageOf = [&](const Upload& upload) {
            return std::pair(upload.serial, versionOf(upload).version);
        };
        for (const Upload& upload : uploads) {
            auto& age = newest[versionOf(upload).base];
            age = std::max(age, ageOf(upload));
        }
        return keep(uploads, [&](const Upload& upload) {
            return ageOf(upload) == newest[versionOf(upload).base];
        });
    }

    fs::path relative(const Upload& upload) const {
        return upload.path.lexically_relative(folder_);
    }

    std::string listOf(const std::vector<Upload>& uploads) const {
        std::vector<std::string> names;
        for (size_t i = 0; i < std::min(kFilesNamed, uploads.size()); ++i)
            names.push_back(relative(uploads[i]).string() +
                            (fs::is_symlink(uploads[i].path) ? " (a link)" : ""));
        if (uploads.size() > kFilesNamed)
            names.push_back(app::format("%zu more", uploads.size() - kFilesNamed));
        return app::join(names, ", ");
    }

    std::string whyNoneOf(const std::vector<Upload>& uploads,
                          const std::vector<Upload>& latest) const {
        if (uploads.empty()) return "the folder is empty";
        if (latest.empty()) return "no .cu file (archives are not opened), only " + listOf(uploads);
        return "several .cu files could be the answer: " + listOf(latest);
    }

    fs::path folder_;
    std::string labName_;
};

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
    const Matcher matcher(folder, labName);
    const std::vector<fs::path> entries = listFolder(folder);
    std::set<std::string> stems;
    for (const fs::path& entry : entries) stems.insert(entry.stem());

    std::map<Owner, std::vector<Upload>> byOwner;
    for (const fs::path& entry : entries) {
        std::error_code missing;
        if (isClutter(entry) || fs::equivalent(entry, leftOut, missing)) continue;
        const auto [owner, upload] = matcher.identify(entry, stems);
        matcher.collect(entry, upload, byOwner[owner]);
    }
    std::vector<Submission> submissions;
    submissions.reserve(byOwner.size());
    for (const auto& [owner, uploads] : byOwner)
        submissions.push_back(matcher.choose(owner, uploads));
    return submissions;
}

Submission findOneSubmission(const fs::path& folder, const std::string& labName) {
    const Matcher matcher(folder, labName);
    std::vector<Upload> uploads;
    for (const fs::path& entry : listFolder(folder)) {
        if (!isClutter(entry)) matcher.collect(entry, {entry, entry.filename()}, uploads);
    }
    return matcher.choose({}, uploads);
}

}  // namespace primer::lab
