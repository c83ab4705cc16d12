// Tells whether it was kernels that did the work.
#pragma once

#include <optional>

#include "lab/marking/marks.hpp"
#include "lab/running/program.hpp"

namespace primer::lab {

// Nothing if a kernel used the data, or if there is no data.
std::optional<Finding> diagnoseIdleKernels(const Lab& lab, const Problem& problem,
                                           const Activity& activity);

// For a run whose values are right. Nothing unless it is plain that the host worked them out.
std::optional<Finding> diagnoseHostWork(const Lab& lab, const Problem& problem,
                                        const Values& outputs, const Activity& activity);

}  // namespace primer::lab
