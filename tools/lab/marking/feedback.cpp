#include "lab/marking/feedback.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "app/text.hpp"
#include "lab/content/files.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

std::string wrapped(const std::string& prose) {
    constexpr size_t kWidth = 94;
    std::istringstream words(prose);
    std::vector<std::string> lines;
    for (std::string word; words >> word;) {
        if (lines.empty() || lines.back().size() + word.size() >= kWidth) {
            lines.push_back(word);
        } else {
            lines.back() += " " + word;
        }
    }
    return app::join(lines, "\n") + "\n";
}

std::string indented(const std::string& text) {
    std::string result;
    for (const std::string& line : linesOf(text))
        result += (line.empty() ? "" : "  ") + line + "\n";
    return result;
}

std::string titleOf(const CaseMark& mark) {
    return mark.sizes.empty() ? mark.name : mark.name + " (" + mark.sizes + ")";
}

}  // namespace

std::string findingText(const Finding& finding) {
    std::string text = wrapped(finding.what);
    if (!finding.reason.empty()) text += wrapped("Likely reason: " + finding.reason);
    if (!finding.evidence.empty()) text += "\n" + indented(finding.evidence);
    return text;
}

std::vector<std::string> diagnosesOf(const Marks& marks) {
    std::vector<std::string> diagnoses;
    for (const CaseMark& mark : marks.cases) {
        if (mark.finding &&
            std::count(diagnoses.begin(), diagnoses.end(), mark.finding->diagnosis) == 0)
            diagnoses.push_back(mark.finding->diagnosis);
    }
    return diagnoses;
}

std::string feedbackText(const Marks& marks) {
    std::string text = marks.lab + ", seed " + std::to_string(marks.seed) +
                       ", checked on: " + app::join(marks.checkedOn, ", ") + "\n\n";
    for (const CaseMark& mark : marks.cases) {
        text += app::format("  %-4s %2d/%-2d %s%s\n", mark.finding ? "FAIL" : "ok", mark.earned(),
                            mark.points, titleOf(mark).c_str(),
                            mark.finding ? (": " + mark.finding->diagnosis).c_str() : "");
    }
    std::set<std::string> explained;
    for (const CaseMark& mark : marks.cases) {
        if (!mark.finding || !explained.insert(mark.finding->diagnosis).second) continue;
        text += "\n" + mark.finding->diagnosis + ", in " + titleOf(mark) + ":\n" +
                indented(findingText(*mark.finding));
    }
    return text + app::format("\nScore: %d of %d\n", marks.score(), marks.maxScore());
}

app::Json toJson(const Marks& marks) {
    app::Json cases = app::Json::array();
    for (const CaseMark& mark : marks.cases) {
        app::Json entry{{"variant", mark.name},
                        {"passed", !mark.finding},
                        {"sizes", mark.sizes},
                        {"score", mark.earned()},
                        {"max_score", mark.points}};
        if (mark.finding) {
            entry["diagnosis"] = mark.finding->diagnosis;
            entry["error"] = findingText(*mark.finding);
        }
        cases.push_back(entry);
    }
    return {{"lab", marks.lab},
            {"seed", marks.seed},
            {"checked_on", marks.checkedOn},
            {"score", marks.score()},
            {"max_score", marks.maxScore()},
            {"results", cases}};
}

Marks marksFrom(const app::Json& json) {
    Marks marks{
        json.at("lab"), json.at("seed"), json.at("checked_on").get<std::vector<std::string>>(), {}};
    for (const app::Json& entry : json.at("results")) {
        marks.cases.push_back({entry.at("variant"), entry.at("sizes"), entry.at("max_score"), {}});
        if (entry.at("passed") != true)
            marks.cases.back().finding = Finding{entry.at("diagnosis"), entry.at("error")};
    }
    return marks;
}

}  // namespace primer::lab
