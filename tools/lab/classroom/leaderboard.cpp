// The students whose answers were timed, from the fastest.
#include <map>

#include "app/text.hpp"
#include "lab/classroom/csv.hpp"
#include "lab/classroom/summary.hpp"

namespace primer::lab {
namespace {

// By ratio and not by time, because a later batch may have been timed on another card.
std::multimap<double, const Grade*, std::greater<>> rankingOf(const std::vector<Grade>& grades) {
    std::multimap<double, const Grade*, std::greater<>> ranking;
    for (const Grade& grade : grades) {
        const std::optional<Speed> speed = grade.mark().speed;
        if (speed && grade.record.status() == Status::Graded) ranking.emplace(speed->ratio, &grade);
    }
    return ranking;
}

}  // namespace

std::vector<std::string> leadersAmong(const std::vector<Grade>& grades) {
    constexpr size_t kLeaders = 3;
    std::vector<std::string> lines;
    for (const auto& [ratio, grade] : rankingOf(grades)) {
        if (lines.size() == kLeaders) break;
        lines.push_back(ratioText(ratio) + "  " + grade->label() + ": " +
                        speedText(grade->mark().speed.value_or(Speed{})));
    }
    return lines;
}

std::string leaderboardCsvOf(const std::vector<Grade>& grades) {
    std::vector<std::vector<std::string>> table{{"rank", "student", "id", "ratio", "points",
                                                 "microseconds", "rate", "unit", "percent_of_peak",
                                                 "gpu"}};
    for (const auto& [ratio, grade] : rankingOf(grades)) {
        const Speed speed = grade->mark().speed.value_or(Speed{});
        table.push_back({std::to_string(table.size()), textCell(grade->student().name),
                         textCell(grade->student().id), ratioText(ratio),
                         std::to_string(grade->mark().speedPoints.value_or(0)),
                         app::format("%.1f", speed.seconds * 1e6), app::format("%.1f", speed.rate),
                         textCell(speed.unit),
                         speed.shareOfPeak ? app::format("%.1f", 100 * *speed.shareOfPeak) : "",
                         textCell(speed.gpu)});
    }
    return csvText(table);
}

}  // namespace primer::lab
