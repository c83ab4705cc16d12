// Finds the headers that a student's main file includes among their other uploads.
#pragma once

#include <string>
#include <vector>

#include "lab/running/answer.hpp"
#include "lab/uploads/upload.hpp"

namespace primer::lab {

struct GatheredAnswer {
    Answer answer;
    Uploads used;  // the main file first
};

// `otherSources` are the files that the lab links with the main one.
// Throws UsageError if a file cannot be read, or if two uploads could be the same header.
GatheredAnswer gatherAnswer(const Upload& main, const Uploads& uploads, const std::string& labName,
                            const std::vector<std::string>& otherSources = {});

}  // namespace primer::lab
