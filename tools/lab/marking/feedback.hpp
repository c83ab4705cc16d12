// Marks as a student reads them, and as JSON.
#pragma once

#include <string>
#include <vector>

#include "app/json.hpp"
#include "lab/marking/marks.hpp"

namespace primer::lab {

// A line for each case, each different finding once, and the score.
std::string feedbackText(const Marks& marks);
std::string findingText(const Finding& finding);

// Each once, in the order of the cases.
std::vector<std::string> diagnosesOf(const Marks& marks);

app::Json toJson(const Marks& marks);

// A finding comes back with all its text in `what`. Throws Json::exception if a key is missing.
Marks marksFrom(const app::Json& json);

}  // namespace primer::lab
