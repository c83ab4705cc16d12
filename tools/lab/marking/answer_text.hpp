// What is decided from an answer's text, before it is built.
#pragma once

#include <optional>

#include "lab/marking/marks.hpp"
#include "lab/running/answer.hpp"

namespace primer::lab {

// In any of its files, outside comments and strings.
bool usesAny(const Answer& answer, const std::vector<std::string_view>& names);

// Such an answer could show the checker one program, and a GPU another.
std::optional<Finding> diagnoseTestForEmulator(const Lab& lab, const Answer& answer);

// Its prints still have to compile, but neither they nor their arguments run. So they take no time,
// and their reads are not counted. An answer with no prints comes back as it is.
Answer withoutPrints(Answer answer);

// Whether the code, outside its comments and strings, has a space or a sign that is not ASCII.
bool hasPastedSigns(const std::string& source);

}  // namespace primer::lab
