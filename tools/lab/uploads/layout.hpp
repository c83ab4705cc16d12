// Finds the folders whose entries are the students' uploads. Unpacking a download often puts
// other folders round them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/uploads/file_tree.hpp"
#include "lab/uploads/platforms.hpp"

namespace primer::lab {

// For each entry of a folder that has a platform's name.
using PlatformNames = std::map<const TreeNode*, PlatformName>;
PlatformNames platformNamesIn(const TreeNode& folder);

// Whether a folder or a zip has several students' work, going by the names in it.
bool holdsAClass(const TreeNode& node);

// Whether the only entry in `parent` is the class, and not one student. Adds to `doubts`, or
// throws UsageError, if it could be either.
bool wrapsTheClass(const TreeNode& parent, const std::string& labName,
                   std::vector<std::string>& doubts);

// Whether `zip` is the class's own, left behind after it was unpacked into `folder`.
bool isUnpackedClassZip(const TreeNode& zip, const TreeNode& folder, const std::string& labName);

bool holdsCode(const TreeNode& node);

}  // namespace primer::lab
