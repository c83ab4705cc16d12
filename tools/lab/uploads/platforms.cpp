// The names that course platforms give to what students hand in. docs/submissions.md lists them.
#include <algorithm>
#include <array>
#include <optional>
#include <regex>

#include "app/text.hpp"
#include "lab/uploads/student.hpp"

namespace primer::lab {
namespace {

using Reading = std::optional<PlatformName>;

// `file` is the part of the match that is the student's own name for the file.
PlatformName splitAt(const std::ssub_match& file, const std::string& name, Platform platform) {
    PlatformName result{platform};
    result.file = file;
    result.prefix = name.substr(0, name.size() - result.file.size());
    return result;
}

// The group of those who are in no other, "Default group", has no id.
Reading asMoodle(const std::string& name) {
    static const std::regex kForm(R"((.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?)");
    std::smatch parts;
    if (!std::regex_match(name, parts, kForm)) return std::nullopt;
    PlatformName result = splitAt(parts[3], name, Platform::Moodle);
    result.student = parts[1];
    result.id = parts[2];
    return result;
}

Reading asBlackboard(const std::string& name) {
    static const std::regex kForm(
        R"((.+?_.+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)(?:_(.+)|(\.txt)))");
    std::smatch parts;
    if (!std::regex_match(name, parts, kForm)) return std::nullopt;
    PlatformName result = splitAt(parts[parts[6].matched ? 6 : 7], name, Platform::Blackboard);
    if (parts[7].matched) result.prefix += "_";
    result.id = parts[1];
    result.submitted = parts.format("$2 $3:$4:$5");
    return result;
}

// From "Sep 24, 2024 926 PM" or "24 September 2024 2126". Empty for other languages.
std::string brightspaceTime(const std::string& text) {
    static const std::regex kForm(
        R"((?:([a-z]{3})[a-z.]* (\d\d?)|(\d\d?) ([a-z]{3})[a-z.]*),? (\d{4}),? (\d\d?)[:_.]?(\d\d)(?:.*([ap])\.?m\.?)?)");
    static const std::array<std::string, 12> kMonths{"jan", "feb", "mar", "apr", "may", "jun",
                                                     "jul", "aug", "sep", "oct", "nov", "dec"};
    const std::string lower = app::lowerCase(text);
    std::smatch parts;
    if (!std::regex_match(lower, parts, kForm)) return "";
    int hour = std::stoi(parts[6]);
    if (parts[8].matched) hour = hour % 12 + (parts[8] == "p" ? 12 : 0);
    for (size_t month = 0; month < kMonths.size(); ++month) {
        if (kMonths[month] == parts.format("$1$4"))
            return app::format("%s-%02zu-%02d %02d:%s:00", parts[5].str().c_str(), month + 1,
                               std::stoi(parts.format("$2$3")), hour, parts[7].str().c_str());
    }
    return "";
}

Reading asBrightspace(const std::string& name) {
    // The date is the first part that has a year and then a time.
    static const std::regex kForm(
        R"((\d+-\d+) - (?:(.+?) - )??((?:(?! - ).)+) - ((?:(?! - ).)*\d{4},? \d\d?[:_.]?\d\d(?:(?! - ).)*)(?: - (.+))?)");
    std::smatch parts;
    if (!std::regex_match(name, parts, kForm)) return std::nullopt;
    PlatformName result = splitAt(parts[5], name, Platform::Brightspace);
    result.id = parts[1];
    result.group = parts[2];
    result.student = app::trimmed(parts[3]);
    result.submitted = brightspaceTime(parts[4]);
    return result;
}

// With the student's or group's name reaching at least to the byte `shortestName`.
Reading asCanvas(const std::string& name, size_t shortestName = 0) {
    // A text entry or a link has no serial number. The instructor may have saved it as a .cu file.
    static const std::string kEnding = R"(_(?:(\d{1,18})_(.+)|((?:text|link)\.(?:html|cu))))";
    static const std::regex kAnonymous("()(late_)?anon_((?!late_)[a-z0-9]+)" + kEnding,
                                       std::regex::icase);
    static const std::regex kNamed(R"((.*?_)??(late_)?(\d+))" + kEnding, std::regex::icase);
    const std::string rest = name.substr(shortestName);
    std::smatch parts;
    const bool isAnonymous = shortestName == 0 && std::regex_match(rest, parts, kAnonymous);
    if (!isAnonymous && !std::regex_match(rest, parts, kNamed)) return std::nullopt;
    PlatformName result = splitAt(parts[parts[5].matched ? 5 : 6], name,
                                  isAnonymous ? Platform::AnonymousCanvas : Platform::Canvas);
    const size_t nameLength = shortestName + parts[1].length();
    result.id = parts[3];
    result.student = nameLength > 1 ? name.substr(0, nameLength - 1) : result.id;
    if (isAnonymous) result.student = "anon";
    result.serial = std::stoull("0" + parts[4].str());
    result.isLate = parts[2].matched;
    return result;
}

// A group's name may have numbers in it, and so may a file's. So in team_7_101_5001_a.cu the id is
// 7 or 101. The likeliest comes first: real ids have several digits, and Canvas has more uploads
// than users.
std::vector<PlatformName> canvasReadingsOf(const std::string& name) {
    std::vector<PlatformName> readings;
    for (Reading reading = asCanvas(name); reading;) {
        readings.push_back(*reading);
        if (reading->platform != Platform::Canvas || reading->serial == 0) break;
        reading = asCanvas(name, name.rfind('_', reading->prefix.size() - 2) + 1);
    }
    const auto likelihood = [](const PlatformName& each) {
        const bool isInOrder =
            each.serial == 0 || each.serial > std::strtoull(each.id.c_str(), nullptr, 10);
        return std::tuple(each.isLate, isInOrder, std::min<size_t>(each.id.size(), 3));
    };
    std::stable_sort(readings.begin(), readings.end(),
                     [&](const auto& a, const auto& b) { return likelihood(a) > likelihood(b); });
    return readings;
}

}  // namespace

std::vector<PlatformName> readingsOf(const std::string& name) {
    std::vector<PlatformName> readings;
    for (const auto read : {asMoodle, asBlackboard, asBrightspace}) {
        if (const Reading reading = read(name)) readings.push_back(*reading);
    }
    for (const PlatformName& reading : canvasReadingsOf(name)) readings.push_back(reading);
    return readings;
}

bool isBlackboardReceipt(const std::string& name) {
    const Reading reading = app::contains(name, "_attempt_") ? asBlackboard(name) : std::nullopt;
    return reading && reading->file == ".txt";
}

std::string feedbackNameFor(const PlatformName& name) {
    if (name.prefix.empty()) return "";
    return name.prefix + (name.file.empty() ? "/" : "") + "feedback.txt";
}

}  // namespace primer::lab
