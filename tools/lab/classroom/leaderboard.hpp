// The students whose answers were timed, from the fastest.
#pragma once

#include <string>
#include <vector>

#include "lab/classroom/results.hpp"

namespace primer::lab {

std::string leaderboardCsvOf(const std::vector<Grade>& grades);

// A line for each of the first few.
std::vector<std::string> leadersAmong(const std::vector<Grade>& grades);

}  // namespace primer::lab
