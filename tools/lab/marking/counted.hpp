// Holds a run's counts against a case's limits.
#pragma once

#include <optional>

#include "lab/content/lab.hpp"
#include "lab/marking/marks.hpp"
#include "lab/running/activity.hpp"

namespace primer::lab {

// Nothing if the limit holds.
std::optional<Finding> diagnoseCount(const Limit& limit, const Activity& activity);

}  // namespace primer::lab
