// Finds labs, and the files that lab itself comes with.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/content/lab.hpp"

namespace primer::lab {

std::filesystem::path shippedLabsFolder();

// A file in tools/lab/files.
std::filesystem::path toolFile(const std::string& name);

// The folder's own lab, or those in its subfolders, in course order.
std::vector<Lab> labsIn(const std::filesystem::path& folder);

// Throws UsageError if it is neither, or could be both.
Lab findLab(const std::string& nameOrFolder);

// Also refuses a handout's copy that lacks the hidden cases, because its marks would be too high.
Lab findLabToGrade(const std::string& nameOrFolder);

}  // namespace primer::lab
