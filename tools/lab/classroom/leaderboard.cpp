#include "lab/classroom/leaderboard.hpp"

#include <algorithm>

#include "app/text.hpp"
#include "lab/classroom/csv.hpp"

namespace primer::lab {
namespace {

struct Entrant {
    const Row* row;
    Speed speed;
};

// By ratio and not by time, because a later batch may have been timed on another card.
std::vector<Entrant> rankingOf(const std::vector<Row>& rows) {
    std::vector<Entrant> ranking;
    for (const Row& row : rows) {
        if (row.speed && !row.isRemoved) ranking.push_back({&row, *row.speed});
    }
    std::stable_sort(ranking.begin(), ranking.end(), [](const Entrant& a, const Entrant& b) {
        return a.speed.ratio > b.speed.ratio;
    });
    return ranking;
}

}  // namespace

std::string leaderboardCsvOf(const std::vector<Row>& rows) {
    std::vector<std::vector<std::string>> table{{"rank", "student", "id", "ratio", "points",
                                                 "microseconds", "rate", "unit", "percent_of_peak",
                                                 "gpu"}};
    for (const auto& [row, speed] : rankingOf(rows)) {
        table.push_back({std::to_string(table.size()), textCell(row->student), textCell(row->id),
                         ratioText(speed.ratio), std::to_string(row->points.back()),
                         app::format("%.1f", speed.seconds * 1e6), app::format("%.1f", speed.rate),
                         textCell(speed.unit),
                         speed.shareOfPeak ? app::format("%.1f", 100 * *speed.shareOfPeak) : "",
                         textCell(speed.gpu)});
    }
    return csvText(table);
}

std::vector<std::string> leadersAmong(const std::vector<Row>& rows) {
    constexpr size_t kLeaders = 3;
    std::vector<std::string> lines;
    for (const auto& [row, speed] : rankingOf(rows)) {
        if (lines.size() == kLeaders) break;
        lines.push_back(ratioText(speed.ratio) + "  " + row->label() + ": " + speedText(speed));
    }
    return lines;
}

}  // namespace primer::lab
