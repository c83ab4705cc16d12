// Works out whose each file is, in a folder as Canvas or Moodle unpacks it, and which one to grade.
#pragma once

#include <string>
#include <vector>

#include "lab/content/files.hpp"

namespace primer::lab {

struct Submission {
    std::string student;
    std::string id;  // Canvas's or Moodle's; may be empty
    bool isLate = false;
    fs::path file;     // relative to the folder of submissions; empty if none could be chosen
    std::string note;  // why not, or else which files were passed over

    // Different for each student, and fit to be a file's name.
    std::string key() const;
};

// Every file belongs to one of these, except clutter such as __MACOSX, and the folder `leftOut`.
std::vector<Submission> findSubmissions(const fs::path& folder, const std::string& labName,
                                        const fs::path& leftOut = {});

// For a folder that is all one student's.
Submission findOneSubmission(const fs::path& folder, const std::string& labName);

}  // namespace primer::lab
