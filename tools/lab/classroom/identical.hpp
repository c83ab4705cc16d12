// Finds answers that are the same but for comments and spacing.
#pragma once

#include <string>
#include <vector>

#include "lab/classroom/row.hpp"
#include "lab/running/answer.hpp"

namespace primer::lab {

// Empty for an answer that has no code.
std::string codeFingerprintOf(const Answer& answer);

// The places of the rows in each group of two or more.
std::vector<std::vector<size_t>> identicalGroups(const std::vector<Row>& rows);

// Sets each row's `sameAs`.
void flagIdentical(std::vector<Row>& rows);

}  // namespace primer::lab
