// The names of all the diagnoses, so that a misspelt one can be pointed out.
#pragma once

#include <string>

namespace primer::lab {

bool isDiagnosis(const std::string& name);

// The one that takes the fewest changes of a letter to reach.
std::string nearestDiagnosis(const std::string& name);

}  // namespace primer::lab
