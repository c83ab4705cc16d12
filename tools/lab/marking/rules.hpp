// A lab's limits in words, so that no student loses marks to a limit that was never shown.
#pragma once

#include <string>
#include <vector>

#include "lab/marking/marks.hpp"
#include "lab/running/run_report.hpp"

namespace primer::lab {

// Such as "at most 2500 atomics on global memory".
std::vector<std::string> limitsInWords(const Case& limited);

// Nothing if the limit holds.
std::optional<Finding> diagnoseCount(const Limit& limit, const RunReport& report);

// A sentence for each rule that holds in every case.
std::vector<std::string> rulesInWords(const Lab& lab);

// The section that `lab start` adds to a handout.
std::string rulesAsMarkdown(const Lab& lab);

}  // namespace primer::lab
