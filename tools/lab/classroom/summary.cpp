#include "lab/classroom/summary.hpp"

#include <functional>
#include <map>
#include <set>

#include "app/text.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

using Grades = std::vector<Grade>;

// `lineFor` gives an empty line for a student who is not to be listed.
std::string listGrades(const std::string& heading, const Grades& grades,
                       const std::function<std::string(const Grade&)>& lineFor) {
    std::vector<std::string> lines;
    for (const Grade& grade : grades) {
        const std::string line = lineFor(grade);
        if (!line.empty()) lines.push_back(grade.student().label() + ": " + line);
    }
    return listUnder(heading, lines);
}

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

std::vector<std::string> identicalAnswers(const Grades& grades) {
    const auto labelOf = [&](size_t i) { return grades[i].student().label(); };
    return transformed(identicalGroups(grades), [&](const std::vector<size_t>& group) {
        return app::join(transformed(group, labelOf), ", ");
    });
}

std::string overridesOf(const Results& results) {
    const auto lineOf = [](const Override& change) {
        return "line " + std::to_string(change.line) + ": " + change.who();
    };
    const auto describe = [&](const Grade& grade) -> std::string {
        if (!grade.overridden) return "";
        const double score = grade.overridden->score;
        const std::optional<int> checked = grade.checkedScore();
        return scoreText(score) + (checked ? " in place of " + std::to_string(*checked) : "") +
               (score > results.config.maxScore ? ", which is more than full marks" : "");
    };
    return listGrades("Set in overrides.csv:", results.grades, describe) +
           listUnder("In overrides.csv, with no submission (lab export looks in the gradebook):",
                     transformed(results.spareOverrides, lineOf));
}

std::string doubtsAbout(const Grades& grades) {
    const auto choice = [](const Grade& grade) {
        const Attempt& attempt = grade.attempt();
        const bool isChoice =
            grade.record.isInLastBatch && !attempt.file.empty() && !attempt.note.empty();
        return isChoice ? "took " + attempt.file + "; " + attempt.note : "";
    };
    const auto unmatched = [](const Grade& grade) {
        return grade.record.isInLastBatch && grade.status() == Status::Unmatched ? grade.note()
                                                                                 : "";
    };
    const auto elsewhere = [](const Grade& grade) {
        if (grade.record.isInLastBatch || grade.status() != Status::Pending) return std::string();
        return (fs::path(grade.attempt().place) / grade.attempt().file).string();
    };
    const auto removed = [](const Grade& grade) {
        return grade.status() == Status::Removed ? grade.attempt().file : "";
    };
    return listGrades("Check these choices:", grades, choice) +
           listGrades("Not graded:", grades, unmatched) +
           listGrades("Pending until you grade their batch again:", grades, elsewhere) +
           listGrades("No longer counted, because these files are gone or are no student's:",
                      grades, removed);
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
           listUnder("The same code, ignoring comments and spacing:", identicalAnswers(grades)) +
           overridesOf(results) + doubtsAbout(results.grades);
}

std::vector<std::string> movedMarks(const Results& before, const Results& after) {
    std::map<std::string, const Grade*> byKey;
    for (const Grade& grade : after.grades) byKey[grade.record.key] = &grade;
    std::vector<std::string> lines;
    for (const Grade& old : before.grades) {
        std::optional<double> from = old.earnedScore();
        if (old.status() == Status::Pending && old.previousScore)
            from = old.lessPenalty(*old.previousScore);
        const Grade* now = byKey[old.record.key];
        const Status status = now != nullptr ? now->record.status() : Status::Removed;
        const std::optional<double> to = now != nullptr ? now->earnedScore() : std::nullopt;
        if (!from || from == to || status == Status::Pending) continue;
        lines.push_back(
            old.student().label() + ": " + scoreText(*from) + " -> " +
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
