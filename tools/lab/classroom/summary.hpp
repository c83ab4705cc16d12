// What an instructor needs to see of a class at a glance, and must not miss.
#pragma once

#include <string>
#include <vector>

#include "lab/classroom/results.hpp"

namespace primer::lab {

std::string summaryOf(const Results& results);

// Empty unless the lab has points for speed that were not assessed.
std::string unassessedSpeedOf(const RunConfiguration& config);

// A line for each student who had a score, and now has another or none.
std::vector<std::string> movedMarks(const Results& before, const Results& after);

std::string batchesNotRegraded(const Results& results);

// The students whose answers were timed, from the fastest: all of them, or a line for the first
// few.
std::string leaderboardCsvOf(const std::vector<Grade>& grades);
std::vector<std::string> leadersAmong(const std::vector<Grade>& grades);

}  // namespace primer::lab
