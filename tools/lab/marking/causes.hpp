// Replaces a guess at why a case failed with a cause that was seen, in the run or in the source.
#pragma once

#include <string>

#include "lab/marking/exam.hpp"

namespace primer::lab {

// The diagnosis stays as it is. `source` is that of the main file.
void addSeenCause(Finding& finding, const Lab& lab, const std::string& source, const Run& run,
                  const Values& expected);

}  // namespace primer::lab
