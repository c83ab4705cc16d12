// Reads the likely mistake from where a result is wrong, and how.
#pragma once

#include <optional>

#include "lab/marking/comparison.hpp"
#include "lab/marking/marks.hpp"
#include "lab/running/run_report.hpp"

namespace primer::lab {

constexpr const char* kFirstBlockOnly = "first-block-only";

// Nothing if every cell is right. `launch` is the largest that the program made, if that is known.
std::optional<Finding> diagnoseValues(const Comparison& array, const std::optional<Launch>& launch);

}  // namespace primer::lab
