// Blackboard starts a file's name with TITLE_USERNAME, and both parts may hold underscores.
// This finds where the title ends.
#pragma once

#include <string>
#include <vector>

#include "lab/uploads/layout.hpp"

namespace primer::lab {

// Gives each of Blackboard's names in one folder its username as the id. The student's name is the
// username too, if no receipt gives it. Adds to `doubts` where it cannot be sure.
// Throws UsageError if the receipts are for more than one assignment.
void findBlackboardUsers(PlatformNames& names, std::vector<std::string>& doubts);

}  // namespace primer::lab
