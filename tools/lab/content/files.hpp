// Reads text files and folders, and writes sets of files without overwriting anyone's work.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace primer::lab {

namespace fs = std::filesystem;

// Sorted. Throws UsageError if it is not a folder that can be read.
std::vector<fs::path> listFolder(const fs::path& folder);

bool hasCudaExtension(const fs::path& file);

// With no byte-order mark. Throws UsageError if it is too large, or is not plain text.
std::string readText(const fs::path& file);

// The same for a file that has been read already, as from a zip.
std::string asText(const std::string& bytes, const std::string& fileName);

// Contents by relative path.
using FileSet = std::map<fs::path, std::string>;

// Adds a file, or a folder and all that it holds, under the name `as`.
void addFiles(FileSet& files, const fs::path& from, const fs::path& as);

// Writes nothing, and throws UsageError, if any of them is already there with other content.
void writeNewFiles(const FileSet& files, const fs::path& folder);

}  // namespace primer::lab
