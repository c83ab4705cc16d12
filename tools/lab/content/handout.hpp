// The files of a lab that leave its author's hands. None of them gives the answer away.
#pragma once

#include "lab/content/files.hpp"
#include "lab/content/lab.hpp"

namespace primer::lab {

// What checking and hints need, under the folder `as`.
void addFilesForGrader(FileSet& files, const Lab& lab, const fs::path& as);

// The same, but of each hidden case only its points and its limits are left.
void addFilesForStudent(FileSet& files, const Lab& lab, const fs::path& as);

}  // namespace primer::lab
