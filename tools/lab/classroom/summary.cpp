#include "lab/classroom/summary.hpp"

#include <map>
#include <set>

#include "app/text.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

using Grades = std::vector<Grade>;

std::string scoresOf(const Grades& grades, int maxScore) {
    std::vector<double> scores;
    for (const Grade& grade : grades) {
        if (const std::optional<double> score = grade.score()) scores.push_back(*score);
    }
    std::string text = app::format("%zu of %zu students are graded.", scores.size(), grades.size());
    if (!scores.empty())
        text +=
            app::format(" The mean is %.1f of %d, and %zu got full marks.",
                        std::accumulate(scores.begin(), scores.end(), 0.0) / scores.size(),
                        maxScore, countIf(scores, [&](double score) { return score >= maxScore; }));
    const size_t earlier =
        countIf(grades, [](const Grade& each) { return !each.record.isInLastBatch; });
    if (earlier > 0)
        text += app::format("\nThat includes %zu whose work is from earlier runs.", earlier);
    return text + "\n";
}

std::string latenessOf(const Grades& grades, const LateRule& rule) {
    if (rule.percent == 0) return "";
    const size_t unknown = countIf(grades, [&](const Grade& each) {
        return !each.attempt().file.empty() && !isCanvas(each.student().platform) &&
               (rule.due.empty() || each.attempt().timing.submitted.empty());
    });
    std::string text =
        app::format("Late, with a penalty of %s%%: %zu.\n", scoreText(rule.percent).c_str(),
                    countIf(grades, &Grade::isLate));
    if (unknown > 0)
        text += app::format(
            "For %zu, the files' names do not show who is late. With Blackboard or Brightspace, "
            "give --due. Otherwise, use overrides.csv.\n",
            unknown);
    return text;
}

std::vector<std::string> commonestDiagnoses(const Grades& grades) {
    std::map<std::string, size_t> counts;
    for (const Grade& grade : grades) {
        for (const std::string& diagnosis : grade.mark().diagnoses) ++counts[diagnosis];
    }
    std::multimap<size_t, std::string, std::greater<>> byCount;
    for (const auto& [diagnosis, count] : counts) byCount.emplace(count, diagnosis);
    return transformed(byCount, [](const auto& entry) {
        return app::format("%4zu  %s", entry.first, entry.second.c_str());
    });
}

std::string overridesOf(const Results& results) {
    std::vector<std::string> used;
    for (const Grade& grade : results.grades) {
        if (!grade.overridden) continue;
        const double score = grade.overridden->score;
        const std::optional<int> checked = grade.checkedScore();
        used.push_back(grade.label() + ": " + scoreText(score) +
                       (checked ? " in place of " + std::to_string(*checked) : "") +
                       (score > results.config.maxScore ? ", which is more than full marks" : ""));
    }
    return listUnder("Set in overrides.csv:", used) +
           listUnder("Overrides with no submission (lab export looks in the gradebook):",
                     transformed(results.spareOverrides, &Override::label));
}

std::string doubtsAbout(const Grades& grades) {
    std::vector<std::string> choices, unmatched, elsewhere, removed;
    for (const Grade& grade : grades) {
        const RecordedAttempt& attempt = grade.attempt();
        const std::string who = grade.label() + ": ";
        if (grade.status() == Status::Removed) {
            removed.push_back(who + attempt.file);
        } else if (!grade.record.isInLastBatch) {
            if (grade.status() == Status::Pending)
                elsewhere.push_back(who + (fs::path(attempt.place) / attempt.file).string());
        } else if (grade.status() == Status::Unmatched) {
            unmatched.push_back(who + attempt.note);
        } else if (!attempt.file.empty() && !attempt.note.empty()) {
            choices.push_back(who + "took " + attempt.file + "; " + attempt.note);
        }
    }
    return listUnder("Check these choices:", choices) + listUnder("Not graded:", unmatched) +
           listUnder("Pending until you grade their batch again:", elsewhere) +
           listUnder("No longer counted, because these files are gone or are no student's:",
                     removed);
}

}  // namespace

std::string unassessedSpeedOf(const RunConfiguration& config) {
    if (config.unassessedPoints == 0) return "";
    return notAssessedText(config.unassessedPoints) +
           ", so it is left out of full marks. To assess it, grade with --gpu --regrade.\n";
}

std::string summaryOf(const Results& results) {
    const Grades grades = filtered(
        results.grades, [](const Grade& grade) { return grade.status() != Status::Removed; });
    const RunConfiguration& config = results.config;
    const char* olderMarks = config.hasOlderMarks
                                 ? "Some marks are from an earlier version of this lab. To mark "
                                   "everyone by the present one, give --regrade.\n"
                                 : "";
    return scoresOf(grades, config.maxScore) + olderMarks + unassessedSpeedOf(config) +
           latenessOf(grades, config.lateRule) +
           listUnder("The fastest, with their speed over the solution's:", leadersAmong(grades)) +
           listUnder("Students with each diagnosis:", commonestDiagnoses(grades)) +
           listUnder("The same code, ignoring comments and spacing:", results.identical) +
           overridesOf(results) + doubtsAbout(results.grades);
}

std::vector<std::string> movedMarks(const Results& before, const Results& after) {
    std::map<std::string, const Grade*> byKey;
    for (const Grade& grade : after.grades) byKey[grade.record.key] = &grade;
    std::vector<std::string> lines;
    for (const Grade& old : before.grades) {
        std::optional<double> from = old.earnedScore();
        if (old.record.status() == Status::Pending && old.previousScore)
            from = old.lessPenalty(*old.previousScore);
        const Grade* now = byKey[old.record.key];
        const Status status = now != nullptr ? now->record.status() : Status::Removed;
        const std::optional<double> to = now != nullptr ? now->earnedScore() : std::nullopt;
        if (!from || from == to || status == Status::Pending) continue;
        lines.push_back(
            old.label() + ": " + scoreText(*from) + " -> " +
            (to ? scoreText(*to) : nameOf(status)) +
            (now != nullptr && now->overridden ? ", but the override still counts" : ""));
    }
    return lines;
}

std::string batchesNotRegraded(const Results& results) {
    std::set<std::string> places;
    for (const Grade& grade : results.grades) {
        const std::string& place = grade.attempt().place;
        if (!grade.record.isInLastBatch && grade.record.status() == Status::Graded)
            places.insert(place.empty() ? "an earlier run's folder" : place);
    }
    return listUnder("This run did not regrade the marks from these batches:",
                     {places.begin(), places.end()});
}

}  // namespace primer::lab
