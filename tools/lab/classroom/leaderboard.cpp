#include "lab/classroom/leaderboard.hpp"

#include <algorithm>

#include "app/text.hpp"
#include "lab/classroom/csv.hpp"

namespace primer::lab {
namespace {

struct Entrant {
    Student student;
    Speed speed;
    int points;
};

// By ratio and not by time, because a later batch may have been timed on another card.
std::vector<Entrant> rankingOf(const std::vector<Grade>& grades) {
    std::vector<Entrant> ranking;
    for (const Grade& grade : grades) {
        const Mark mark = grade.mark();
        if (mark.speed && grade.record.status() == Status::Graded)
            ranking.push_back({grade.student(), *mark.speed, mark.speedPoints.value_or(0)});
    }
    std::stable_sort(ranking.begin(), ranking.end(), [](const Entrant& a, const Entrant& b) {
        return a.speed.ratio > b.speed.ratio;
    });
    return ranking;
}

}  // namespace

std::string leaderboardCsvOf(const std::vector<Grade>& grades) {
    std::vector<std::vector<std::string>> table{{"rank", "student", "id", "ratio", "points",
                                                 "microseconds", "rate", "unit", "percent_of_peak",
                                                 "gpu"}};
    for (const auto& [student, speed, points] : rankingOf(grades)) {
        table.push_back({std::to_string(table.size()), textCell(student.name), textCell(student.id),
                         ratioText(speed.ratio), std::to_string(points),
                         app::format("%.1f", speed.seconds * 1e6), app::format("%.1f", speed.rate),
                         textCell(speed.unit),
                         speed.shareOfPeak ? app::format("%.1f", 100 * *speed.shareOfPeak) : "",
                         textCell(speed.gpu)});
    }
    return csvText(table);
}

std::vector<std::string> leadersAmong(const std::vector<Grade>& grades) {
    constexpr size_t kLeaders = 3;
    std::vector<std::string> lines;
    for (const auto& [student, speed, points] : rankingOf(grades)) {
        if (lines.size() == kLeaders) break;
        lines.push_back(ratioText(speed.ratio) + "  " + student.label() + ": " + speedText(speed));
    }
    return lines;
}

}  // namespace primer::lab
