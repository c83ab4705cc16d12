// Explains a compilation or a run that did not get as far as a result.
#pragma once

#include <optional>
#include <string>

#include "lab/marking/marks.hpp"
#include "lab/running/program.hpp"

namespace primer::lab {

// Each gives nothing if all went well.
std::optional<Finding> diagnoseCompilation(const Ending& ending);
std::optional<Finding> diagnoseEnding(const Run& run, const Lab& lab, const Problem& problem);
std::optional<Finding> diagnoseLaunch(const RunReport& report);

// Those about removed calls, and about a value that is lost, as on the left of a comma.
std::vector<std::string> warningsIn(const Ending& compilation);
constexpr const char* kUnusedValue = "[-Wunused-value]";

// The start of a program's output, safe to show.
std::string excerpt(const std::string& output, size_t mostLines);

}  // namespace primer::lab
