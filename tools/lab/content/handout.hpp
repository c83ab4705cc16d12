// The files and the hints of a lab that leave its author's hands. None gives the answer away.
#pragma once

#include <string>
#include <vector>

#include "lab/content/files.hpp"
#include "lab/content/lab.hpp"

namespace primer::lab {

// What checking and hints need, under the folder `as`.
void addFilesForGrader(FileSet& files, const Lab& lab, const fs::path& as);

// The same, but of each hidden case only its points and its limits are left.
void addFilesForStudent(FileSet& files, const Lab& lab, const fs::path& as);

struct Hint {
    std::string title;
    std::string text;
};

// Throws UsageError if there are none.
std::vector<Hint> readHints(const Lab& lab);

}  // namespace primer::lab
