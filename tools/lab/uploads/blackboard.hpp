// Blackboard starts a file's name with TITLE_USERNAME, and both parts may hold underscores.
// This finds where the title ends.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/uploads/file_tree.hpp"

namespace primer::lab {

struct BlackboardUser {
    std::string username;
    std::string name;  // the username again, if no receipt gives the name
};

// By TITLE_USERNAME, for the files in one folder. Adds to `doubts` where it cannot be sure.
// Throws UsageError if the receipts are for more than one assignment.
std::map<std::string, BlackboardUser> blackboardUsersIn(const TreeNode& folder,
                                                        std::vector<std::string>& doubts);

}  // namespace primer::lab
