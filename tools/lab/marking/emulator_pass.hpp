// Marks a submission on the emulator: for faults, values, use of kernels, and counts.
#pragma once

#include "lab/marking/exam.hpp"

namespace primer::lab {

// Sets the finding of each case that fails. Returns the answer as it was marked: without its
// prints, unless it needs them to be right.
Answer markOnEmulator(const Harness& harness, const Exam& exam, const Answer& answer,
                      unsigned threads, Marks& marks);

// Stops at the first case that fails.
std::optional<Finding> firstFindingOnEmulator(const Harness& harness, const Exam& exam,
                                              const Answer& answer);

}  // namespace primer::lab
