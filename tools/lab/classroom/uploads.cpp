#include "lab/classroom/uploads.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <set>
#include <utility>

#include "app/text.hpp"

namespace primer::lab {
namespace {

constexpr int kMaxDepth = 8;

using Claim = std::pair<Owner, Upload>;

bool isClutter(const fs::path& path) {
    static const std::set<std::string> kClutter{"__macosx",           ".ds_store", "thumbs.db",
                                                "desktop.ini",        ".git",      ".lab",
                                                ".ipynb_checkpoints", ".vscode"};
    const std::string name = app::lowerCase(path.filename());
    return app::startsWith(name, "._") || kClutter.count(name) > 0;
}

// Nothing for a file or an unreadable folder, nor for a link, which could lead to the solution.
std::optional<std::vector<fs::path>> contentsOf(const fs::path& path) {
    std::error_code error;
    if (!fs::is_directory(fs::symlink_status(path, error))) return std::nullopt;
    std::vector<fs::path> entries;
    for (const fs::path& entry : fs::directory_iterator(path, error)) {
        if (!isClutter(entry)) entries.push_back(entry);
    }
    if (error) return std::nullopt;
    return entries;
}

void collect(Upload upload, std::vector<Upload>& uploads, int depth = 0) {
    const auto entries = depth < kMaxDepth ? contentsOf(upload.path) : std::nullopt;
    if (!entries) {
        uploads.push_back(upload);
        return;
    }
    for (const fs::path& entry : *entries)
        collect({entry, entry.filename(), upload.serial, upload.isLate}, uploads, depth + 1);
}

bool endsWithName(const std::string& stem, const std::string& labName) {
    return stem.size() >= labName.size() &&
           app::lowerCase(stem.substr(stem.size() - labName.size())) == app::lowerCase(labName);
}

// "name" from "name_saxpy".
std::string withoutLabName(const std::string& stem, const std::string& labName) {
    if (stem.size() < labName.size() + 2 || !endsWithName(stem, labName)) return stem;
    const size_t gap = stem.size() - labName.size() - 1;
    return app::contains("_- ", stem.substr(gap, 1)) ? stem.substr(0, gap) : stem;
}

std::optional<Claim> claimByPlatform(const fs::path& entry) {
    static const std::regex kMoodle(R"((.+)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?)");
    // The name is left out under anonymous grading, and a text entry has no serial number.
    static const std::regex kCanvas(
        R"((?:(.*?)_)??(late_)?(\d+)_(?:(\d{1,18})_(.+)|(?:text|link)\.html))", std::regex::icase);
    const std::string name = entry.filename();
    std::smatch parts;
    if (std::regex_match(name, parts, kMoodle))
        return Claim{{parts[1], parts[2]}, {entry, parts[3]}};

    // Canvas makes no folders, but a student's zip may have been unpacked beside itself.
    const bool mayBeCanvas = !contentsOf(entry) || fs::exists(entry.string() + ".zip");
    if (!mayBeCanvas || !std::regex_match(name, parts, kCanvas)) return std::nullopt;
    return Claim{{parts[1].length() > 0 ? parts[1] : parts[3], parts[3]},
                 {entry, parts[5], std::stoull("0" + parts[4].str()), parts[2].matched}};
}

Claim claimByName(const fs::path& entry, const std::string& labName,
                  const std::set<std::string>& sourceStems) {
    const Upload upload{entry, entry.filename()};
    if (contentsOf(entry)) return {{upload.name, ""}, upload};

    // On its own, "student-1.cu" is a name. Beside "student.cu", it is a resubmission.
    const std::string stem = entry.stem();
    const std::string base = versionOf(stem, labName).base;
    const std::string student = withoutLabName(base, labName);
    const bool isResubmission = student != base || sourceStems.count(base) > 0;
    return {{isResubmission ? student : stem, ""}, upload};
}

// Unpacking a download often puts a folder round it.
bool holdsAClass(const fs::path& folder) {
    std::set<Owner> owners;
    for (const fs::path& entry : contentsOf(folder).value_or(std::vector<fs::path>{})) {
        if (const std::optional<Claim> claim = claimByPlatform(entry)) owners.insert(claim->first);
    }
    return owners.size() > 1 && !claimByPlatform(folder);
}

void addClass(const fs::path& folder, const std::string& labName, const fs::path& leftOut,
              std::map<Owner, std::vector<Upload>>& byOwner) {
    const std::vector<fs::path> entries = listFolder(folder);
    std::set<std::string> sourceStems;
    for (const fs::path& entry : entries) {
        if (hasCudaExtension(entry)) sourceStems.insert(entry.stem());
    }
    for (const fs::path& entry : entries) {
        std::error_code missing;
        if (isClutter(entry) || fs::equivalent(entry, leftOut, missing)) continue;
        if (holdsAClass(entry)) {
            addClass(entry, labName, leftOut, byOwner);
            continue;
        }
        const Claim claim =
            claimByPlatform(entry).value_or(claimByName(entry, labName, sourceStems));
        collect(claim.second, byOwner[claim.first]);
    }
}

}  // namespace

Versioned versionOf(const std::string& stem, const std::string& labName) {
    static const std::regex kVersion(R"((.+?)(?:-(\d{1,3})| ?\((\d{1,3})\)))");
    std::smatch parts;
    // A lab's own name may end in a number.
    if (endsWithName(stem, labName) || !std::regex_match(stem, parts, kVersion)) return {stem};
    return {parts[1], std::stoul(parts[2].str() + parts[3].str())};
}

std::map<Owner, std::vector<Upload>> uploadsByOwner(const fs::path& folder,
                                                    const std::string& labName,
                                                    const fs::path& leftOut) {
    std::map<Owner, std::vector<Upload>> byOwner;
    addClass(folder, labName, leftOut, byOwner);
    return byOwner;
}

std::vector<Upload> uploadsIn(const fs::path& folder) {
    std::vector<Upload> uploads;
    for (const fs::path& entry : listFolder(folder)) {
        if (!isClutter(entry)) collect({entry, entry.filename()}, uploads);
    }
    return uploads;
}

}  // namespace primer::lab
