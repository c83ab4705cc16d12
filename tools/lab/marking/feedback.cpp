#include "lab/marking/feedback.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "app/text.hpp"
#include "lab/content/counts.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

std::string wrapped(const std::string& prose) {
    constexpr size_t kWidth = 94;
    std::vector<std::string> lines;
    for (const std::string& word : wordsOf(prose)) {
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
    return mark.sizes.empty() ? mark.fullName() : mark.fullName() + " (" + mark.sizes + ")";
}

// In the form of a case's lines.
std::string linesFor(const SpeedMark& mark) {
    const auto line = [&](const char* verdict, const std::string& rest) {
        return app::format("  %-4s %2d/%-2d speed%s\n", verdict, mark.earned, mark.points,
                           rest.c_str());
    };
    if (mark.finding) return line("FAIL", ": " + mark.finding->diagnosis);
    if (!mark.speed) return line("FAIL", ": only an answer that passes every case is timed");
    return line(mark.earned == mark.points ? "ok" : "SLOW",
                " (" + ratioText(mark.speed->ratio) + " times that of the lab's solution)") +
           "               " + speedText(*mark.speed) + "\n";
}

// A name, a score and full marks for each. None if the lab has no stages.
app::Json stageTotalsOf(const Marks& marks) {
    app::Json totals = app::Json::array();
    std::set<std::string> seen{""};
    for (const CaseMark& first : marks.cases) {
        if (!seen.insert(first.stage).second) continue;
        const auto cases =
            filtered(marks.cases, [&](const CaseMark& each) { return each.stage == first.stage; });
        totals.push_back({{"name", first.stage},
                          {"score", sumOf(cases, &CaseMark::earned)},
                          {"max_score", sumOf(cases, &CaseMark::points)}});
    }
    return totals;
}

struct Example {
    std::string title;  // of the first case with this diagnosis
    Finding finding;
    int cases;
    bool isHidden = false;
};

// The commonest leads, since a tiny case alone can mislead.
std::vector<Example> examplesOf(const Marks& marks) {
    std::vector<Example> examples;
    std::map<std::string, size_t> places;
    for (const CaseMark& mark : marks.cases) {
        if (!mark.finding) continue;
        const auto [place, isNew] = places.emplace(mark.finding->diagnosis, examples.size());
        if (isNew) examples.push_back({titleOf(mark), *mark.finding, 0, mark.isHidden});
        Example& example = examples[place->second];
        if (example.isHidden && !mark.isHidden)
            example = {titleOf(mark), *mark.finding, example.cases};
        ++example.cases;
    }
    if (const std::optional<Finding>& finding = marks.forSpeed.finding)
        examples.push_back({"the timed calls", *finding, 1});
    std::stable_sort(examples.begin(), examples.end(),
                     [](const Example& a, const Example& b) { return a.cases > b.cases; });
    return examples;
}

}  // namespace

Marks withHiddenCasesMasked(Marks marks) {
    size_t number = 0;
    for (CaseMark& mark : marks.cases) {
        if (!mark.isHidden) continue;
        mark.name = hiddenCaseName(++number);
        mark.sizes.clear();
        mark.limits.clear();
        if (!mark.finding) continue;
        // A fault's id comes from the answer's own process, which could spell out a size in it.
        const std::string diagnosis = mark.finding->diagnosis;
        mark.finding = Finding{isDiagnosis(diagnosis) ? diagnosis : "crash",
                               "This case is hidden, so its details are not shown."};
    }
    return marks;
}

std::string findingText(const Finding& finding) {
    std::string text = wrapped(finding.what);
    if (!finding.reason.empty()) text += wrapped("Likely reason: " + finding.reason);
    if (!finding.advice.empty()) text += wrapped("A common cause in this lab: " + finding.advice);
    if (!finding.evidence.empty()) text += "\n" + indented(finding.evidence);
    return text;
}

std::vector<std::string> diagnosesOf(const Marks& marks) {
    return transformed(examplesOf(marks),
                       [](const Example& each) { return each.finding.diagnosis; });
}

std::string feedbackText(const Marks& marks) {
    std::string text = marks.lab + ", seed " + std::to_string(marks.seed) +
                       ", checked on: " + app::join(marks.checkedOn, ", ") + "\n\n";
    for (const CaseMark& mark : marks.cases) {
        text += app::format("  %-4s %2d/%-2d %s%s\n", mark.finding ? "FAIL" : "ok", mark.earned(),
                            mark.points, titleOf(mark).c_str(),
                            mark.finding ? (": " + mark.finding->diagnosis).c_str() : "");
        for (const std::string& limit : mark.limits)
            text += "               limit: " + limit + "\n";
    }
    if (marks.forSpeed.isAssessed) text += linesFor(marks.forSpeed);
    for (const Example& example : examplesOf(marks))
        text += "\n" + example.finding.diagnosis + ", in " + example.title + ":\n" +
                indented(findingText(example.finding));
    if (!marks.warnings.empty())
        text += "\nThe compiler warns:\n" + indented(app::join(marks.warnings, "\n"));
    if (!marks.passesEveryCase())
        text += "\nIn every case:\n" + indented(wrapped(app::join(marks.rules, " ")));
    text += "\n";
    for (const app::Json& stage : stageTotalsOf(marks))
        text += stage["name"].get<std::string>() + ": " + stage["score"].dump() + " of " +
                stage["max_score"].dump() + "\n";
    if (marks.withheldPoints > 0)
        text += app::format("Hidden cases, which are not run here, are worth %d more.\n",
                            marks.withheldPoints);
    if (marks.forSpeed.points > 0 && !marks.forSpeed.isAssessed)
        text +=
            notAssessedText(marks.forSpeed.points) + " here. That takes a timed run on a GPU.\n";
    return text + app::format("Score: %d of %d\n", marks.score(), marks.maxScore());
}

app::Json toJson(const Marks& marks) {
    app::Json cases = app::Json::array();
    for (const CaseMark& mark : marks.cases) {
        app::Json entry{{"variant", mark.name},     {"passed", mark.passes()},
                        {"sizes", mark.sizes},      {"score", mark.earned()},
                        {"max_score", mark.points}, {"limits", mark.limits}};
        if (!mark.stage.empty()) entry["stage"] = mark.stage;
        if (mark.isHidden) entry["hidden"] = true;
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
            {"withheld_points", marks.withheldPoints},
            {"unassessed_points", marks.forSpeed.isAssessed ? 0 : marks.forSpeed.points},
            {"stages", stageTotalsOf(marks)},
            {"rules", marks.rules},
            {"warnings", marks.warnings},
            {"results", cases}};
}

std::string rateText(double rate, const std::string& unit) {
    return app::format(rate < 100 ? "%.3g %s" : "%.0f %s", rate, unit.c_str());
}

std::string ratioText(double ratio) {
    return app::format("%.2f", std::floor(ratio * 100 + 1e-9) / 100);
}

std::string speedText(const Speed& speed) {
    std::string text = app::secondsText(speed.seconds) + ", " + rateText(speed.rate, speed.unit);
    if (!speed.shareOfPeak) return text;
    return text + app::format(", %.1f%% of the card's %s", 100 * *speed.shareOfPeak,
                              speed.unit == "GB/s" ? "peak bandwidth" : "FP32 peak");
}

app::Json toJson(const Speed& speed) {
    return {{"gpu", speed.gpu},
            {"seconds", speed.seconds},
            {"rate", speed.rate},
            {"unit", speed.unit},
            {"share_of_peak", speed.shareOfPeak ? app::Json(*speed.shareOfPeak) : app::Json()},
            {"ratio", speed.ratio}};
}

std::string pointsText(int points) {
    return std::to_string(points) + (points == 1 ? " point" : " points");
}

std::string notAssessedText(int points) {
    return "Speed, worth " + pointsText(points) + " more, is not assessed";
}

}  // namespace primer::lab
