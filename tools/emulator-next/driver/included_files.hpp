// Reads the preprocessor's line markers, to learn which files a program is made of.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "driver/words.hpp"

namespace primer::emulator {

// An #include line in one of the program's own files.
struct LibraryInclude {
    std::string file;
    int line = 0;
    std::string header;  // the path that it led to

    std::string place() const { return file + ':' + std::to_string(line); }

    // The name between the line's brackets or quotes. The path, if a macro gives the name.
    std::string nameAsWritten() const;
};

struct IncludedFiles {
    std::set<std::string> own;
    std::vector<LibraryInclude> libraries;
};

// The emulator's headers, the system's and Eigen's are libraries. The files in `ownSystemFolders`,
// which the program names with -isystem, are its own.
IncludedFiles readIncludedFiles(std::string_view preprocessed, const Words& ownSystemFolders);

}  // namespace primer::emulator
