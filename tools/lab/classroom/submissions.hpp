// Chooses the file to grade among each student's uploads, and reads it.
#pragma once

#include <string>
#include <vector>

#include "lab/content/files.hpp"

namespace primer::lab {

struct Submission {
    std::string student;
    std::string id;
    bool isLate = false;
    fs::path file{};     // relative to the folder of submissions; empty if there is none to grade
    std::string note{};  // why there is none, or else which files were passed over
    std::string source{};

    // Different for each student, and fit to be a file's name.
    std::string key() const;
};

// One for each student, in order of name. `leftOut` is a folder that is not a student's.
std::vector<Submission> findSubmissions(const fs::path& folder, const std::string& labName,
                                        const fs::path& leftOut = {});

// For a folder that is all one student's.
Submission findOneSubmission(const fs::path& folder, const std::string& labName);

}  // namespace primer::lab
