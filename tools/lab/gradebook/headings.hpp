// The headings of a gradebook's columns, to which each platform adds something of its own.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/classroom/csv_table.hpp"

namespace primer::lab {

// Those whose whole heading is `title` or, if there are none, those whose assignment has that
// title.
std::vector<size_t> columnsTitled(const CsvRow& header, const std::string& title);

// Blackboard and Brightspace put the full marks in the heading. Moodle and Blackboard also say
// there if the column is a percentage.
std::optional<double> maximumInHeading(const std::string& heading);

}  // namespace primer::lab
