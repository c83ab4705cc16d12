// Tries results that take no work, to show a lab's author which cases would accept them.
#pragma once

#include <string>
#include <vector>

#include "lab/marking/exam.hpp"

namespace primer::lab {

struct LazyResult {
    std::string name;                 // such as "zeros in `out`"
    std::vector<std::string> passes;  // the names of the cases that accept it
    std::string flaw;                 // empty unless that makes the lab unsound
};

// For each result array in turn, with the others right: zeros, the array as it was before the
// call, and a copy of each input that is as long.
std::vector<LazyResult> tryLazyResults(const Lab& lab, const Exam& exam);

}  // namespace primer::lab
