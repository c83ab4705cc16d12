// Finds the files of a student's answer among their uploads: the main .cu file, and its headers.
#pragma once

#include <string>
#include <vector>

#include "lab/running/answer.hpp"
#include "lab/uploads/upload.hpp"

namespace primer::lab {

// The last upload that could be an answer. A later attempt that has only a report does not count.
// `uploads` must not be empty.
const Upload& latestAttemptAmong(const Uploads& uploads);

// One of `mains` if the choice is clear, and otherwise none or several. `uploads` has the headers.
Uploads candidatesAmong(const Uploads& mains, const Uploads& uploads, const std::string& labName);

struct GatheredAnswer {
    Answer answer;
    Uploads used;  // the main file first
};

// `otherSources` are the files that the lab links with the main one.
// Throws UsageError if a file cannot be read, or if two uploads could be the same header.
GatheredAnswer gatherAnswer(const Upload& main, const Uploads& uploads, const std::string& labName,
                            const std::vector<std::string>& otherSources = {});

}  // namespace primer::lab
