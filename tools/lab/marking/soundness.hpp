// Wrong answers that are made mechanically, to show a lab's author whether its cases catch them:
// results that take no work, and mutants of the solution.
#pragma once

#include <string>
#include <vector>

#include "lab/marking/exam.hpp"
#include "lab/running/answer.hpp"

namespace primer::lab {

struct LazyResult {
    std::string name;                 // such as "zeros in `out`"
    std::vector<std::string> passes;  // the names of the cases that accept it
    std::string flaw;                 // empty unless that makes the lab unsound
};

// For each result array in turn, with the others right: zeros, the array as it was before the
// call, and a copy of each input that is as long.
std::vector<LazyResult> tryLazyResults(const Lab& lab, const Exam& exam);

struct Mutant {
    std::string name;  // such as "solution.cu:3: blockIdx.x as 0"
    Answer answer;
};

// Each has one change, at one place in one of the solution's files.
std::vector<Mutant> mutantsOf(const Answer& solution);

}  // namespace primer::lab
