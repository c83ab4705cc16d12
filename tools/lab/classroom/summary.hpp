// What an instructor needs to see of a class at a glance, and must not miss.
#pragma once

#include <string>
#include <vector>

#include "lab/classroom/gradebook.hpp"

namespace primer::lab {

// The rows after the first `current` are from earlier runs.
std::string summaryOf(const std::vector<Row>& rows, size_t current, int maxScore);

}  // namespace primer::lab
