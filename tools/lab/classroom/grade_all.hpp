// Marks the students who are waiting, and saves each one's marks at once.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lab/classroom/enrolment.hpp"
#include "lab/marking/grader.hpp"

namespace primer::lab {

// Several threads may call it at once.
using Save = std::function<void(const Task&, const Marks&)>;

// `timekeeper` is null if speed is not assessed. Returns a line for each student who could not be
// graded through no fault of their own, and so is still pending.
std::vector<std::string> gradeAll(const std::vector<Task>& waiting, const Grader& grader,
                                  const Timekeeper* timekeeper, const Save& save, unsigned jobs);

}  // namespace primer::lab
