#include "lab/classroom/results.hpp"

#include <algorithm>
#include <map>

#include "app/text.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/ranges.hpp"

namespace primer::lab {
namespace {

// If a whole class hands in one answer, each row should still be short.
constexpr size_t kMostIdenticalNamed = 10;

Grade gradeOf(const Record& record, const RunConfiguration& config) {
    Grade grade{record, config.lateRule.findsLate(record)};
    if (grade.isLate) grade.latePenalty = config.lateRule.percent;
    // The previous score is that of the latest mark that was replaced, or is to be replaced.
    for (const RecordedAttempt& each : record.attempts) {
        if (!each.stands() || !each.mark || &*each.mark == record.mark()) continue;
        // Points for speed that are no longer assessed have not been lost.
        const int unassessed = config.timesAnswers() ? 0 : each.mark->speedPoints.value_or(0);
        grade.previousScore = each.mark->score() - unassessed;
    }
    return grade;
}

// Sets each grade's `sameAs`. Returns a line for each group that has the same code.
std::vector<std::string> flagIdentical(std::vector<Grade>& grades) {
    std::map<std::string, std::vector<const Grade*>> byCode;
    for (const Grade& grade : grades) {
        const Attempt& attempt = grade.attempt();
        if (!attempt.code.empty() && attempt.content > Content::Starter &&
            !grade.record.removedByBatch)
            byCode[attempt.code].push_back(&grade);
    }
    std::vector<std::string> groups;
    for (Grade& grade : grades) {
        const std::vector<const Grade*>& group = byCode[grade.attempt().code];
        if (group.size() < 2 || !isAmong(&grade, group)) continue;
        for (size_t i = 0; i < group.size() && grade.sameAs.size() < kMostIdenticalNamed; ++i) {
            if (group[i] != &grade) grade.sameAs.push_back(group[i]->label());
        }
        if (group.front() == &grade)
            groups.push_back(app::join(transformed(group, &Grade::label), ", "));
    }
    return groups;
}

}  // namespace

std::optional<int> Grade::checkedScore() const {
    return record.mark() != nullptr ? std::optional(record.mark()->score()) : std::nullopt;
}

double Grade::lessPenalty(int checked) const {
    return roundedToHundredths(checked * (1 - latePenalty / 100));
}

std::optional<double> Grade::earnedScore() const {
    if (record.status() != Status::Graded) return std::nullopt;
    return lessPenalty(record.mark()->score());
}

std::string Grade::note() const {
    const std::string& own = attempt().note;
    if (record.isInLastBatch) return own;
    return "from an earlier run" + (own.empty() ? "" : "; " + own);
}

std::string Grade::feedback() const {
    // What a pending student has is about an earlier form of the lab.
    std::string text = record.status() == Status::Pending ? "" : attempt().feedback;
    const std::optional<double> counted = score();
    if (!counted || (!overridden && latePenalty == 0)) return text;
    return text + kFinalScore + scoreText(*counted) +
           (overridden ? ", set by your instructor\n"
                       : ", after a late penalty of " + scoreText(latePenalty) + "%\n");
}

app::Json toJson(const Grade& grade) {
    const Mark mark = grade.mark();
    return {{"student", grade.student().name},
            {"id", grade.student().id},
            {"status", nameOf(grade.status())},
            {"late", grade.isLate},
            {"file", grade.attempt().file},
            {"note", grade.note()},
            {"feedback", grade.record.feedbackFile()},
            {"points", mark.points()},
            {"diagnoses", mark.diagnoses},
            {"fingerprint", grade.attempt().fingerprint},
            {"score", scoreJson(grade.score())},
            {"previous_score", scoreJson(grade.previousScore)},
            {"speed", mark.speed ? toJson(*mark.speed) : app::Json()},
            {"platform", grade.student().platform},
            {"submitted", grade.attempt().timing.submitted},
            {"checked_score", scoreJson(grade.checkedScore())},
            {"late_penalty", scoreJson(grade.latePenalty)},
            {"override", grade.overridden ? scoreJson(grade.overridden->score) : app::Json()},
            {"override_note", grade.overridden ? grade.overridden->note : ""},
            {"same_as", grade.sameAs}};
}

Results resultsOf(const StoredMarks& marks, const std::vector<Override>& overrides) {
    Results results{marks.config, {}, {}, {}};
    std::vector<Grade>& grades = results.grades;
    for (const Record& record : marks.records) {
        if (record.isEnrolled()) grades.push_back(gradeOf(record, marks.config));
    }
    std::sort(grades.begin(), grades.end(), [](const Grade& a, const Grade& b) {
        return std::tie(b.record.isInLastBatch, a.student(), a.record.key) <
               std::tie(a.record.isInLastBatch, b.student(), b.record.key);
    });
    results.identical = flagIdentical(grades);

    const std::vector<Student> students = transformed(grades, &Grade::student);
    const StudentFinder finder(students);
    for (const Override& change : overrides) {
        const std::optional<size_t> found = finder.find(change);
        if (!found) {
            results.spareOverrides.push_back(change);
            continue;
        }
        std::optional<Override>& overridden = grades[*found].overridden;
        if (overridden)
            change.refuse(students[*found].label() + " already has a score, on line " +
                          std::to_string(overridden->line));
        overridden = change;
    }
    return results;
}

}  // namespace primer::lab
