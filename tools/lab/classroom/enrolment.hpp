// Adds a batch of submissions to the students that a marks folder knows already.
#pragma once

#include <string>
#include <vector>

#include "lab/classroom/records.hpp"
#include "lab/classroom/submissions.hpp"

namespace primer::lab {

struct Enrolment {
    std::vector<const Submission*> submissions;  // those of the batch that count
    std::vector<std::string> outdated;  // the students whose work in another batch counts instead
    std::vector<std::string> replaced;  // those whose answer in another batch may have been newer
};

// Saves the new class list. `starter` is the lab's starter file, which is nobody's own work.
Enrolment enrol(const Batch& batch, const std::string& starter, const Records& records);

}  // namespace primer::lab
