// Tells whether it was kernels that did the work.
#pragma once

#include <optional>

#include "lab/marking/marks.hpp"
#include "lab/running/program.hpp"

namespace primer::lab {

constexpr const char* kWorkOnTheHost = "work-on-the-host";

// Nothing if host code called only the library functions that the lab allows.
std::optional<Finding> diagnoseLibraryWork(const Lab& lab, const RunReport& report);

// Nothing if a kernel used the data, or if there is no data.
std::optional<Finding> diagnoseIdleKernels(const Lab& lab, const Problem& problem,
                                           const RunReport& report);

// For a run whose values are right. Nothing unless it is plain that the host worked them out.
std::optional<Finding> diagnoseHostWork(const Lab& lab, const Problem& problem,
                                        const Values& outputs, const RunReport& report);

// Whether the host handled the data of a case that is too small to tell why. With a few values, a
// copy of an input and a kernel's result can be the same by chance.
bool mayBeHostWork(const Lab& lab, const Problem& problem, const RunReport& report);

// For such a case, once another case has shown that the answer works on the host.
Finding hostWorkAsInOtherCases();

}  // namespace primer::lab
