// A folder or a zip as one tree, in which a student's zip is one more folder. Nothing is unpacked
// to disk, so no name in a zip can reach a real file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lab/content/files.hpp"

namespace primer::lab {

struct TreeNode {
    // A link is closed, because it could lead to the solution. So is a zip that cannot be read.
    enum class Kind { File, Folder, Zip, Closed };

    fs::path path;  // from the root, such as "name/work.zip/saxpy.cu"
    Kind kind = Kind::File;
    std::string whyClosed{};
    std::function<std::string()> bytes{};  // of a file
    std::vector<TreeNode> children{};      // in order of name, and without clutter
    int64_t modified = 0;                  // in seconds since 1970

    std::string name() const { return path.filename(); }
    bool isContainer() const { return kind == Kind::Folder || kind == Kind::Zip; }
    bool isCudaFile() const { return kind == Kind::File && hasCudaExtension(path); }

    // With no byte-order mark. Throws UsageError if it is too large, or is not plain text.
    std::string text() const;
};

// Throws if the root cannot be read or is past the limits. A student's zip that has such a fault
// is only closed. `leftOut` is a folder to pass by.
TreeNode readTree(const fs::path& folderOrZip, const fs::path& leftOut = {});

// What a file's name says about it.

// Such as __MACOSX and .git.
bool isClutter(const fs::path& file);

bool hasZipExtension(const fs::path& file);
bool hasHeaderExtension(const fs::path& file);

// Unlike a report or a picture, these deserve a mention when they are not graded.
bool mayHoldCode(const fs::path& file);

inline bool mayBeMainFile(const fs::path& file) {
    return mayHoldCode(file) && !hasHeaderExtension(file);
}

// "saxpy-2" and "saxpy (2)" are the second resubmission of "saxpy".
struct Versioned {
    std::string base;
    unsigned long version = 0;
};
Versioned versionOf(const std::string& stem, const std::string& labName);

// In any letter case and any version.
bool isNamedForLab(const fs::path& file, const std::string& labName);

// "name" from "name_saxpy".
std::string withoutLabName(const std::string& stem, const std::string& labName);

}  // namespace primer::lab
