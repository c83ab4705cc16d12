// A lab's problems for one seed, with the right answers, which stay in this process.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lab/marking/marks.hpp"
#include "lab/running/author_code.hpp"
#include "lab/running/program.hpp"

namespace primer::lab {

class Exam {
public:
    // Runs the lab's generate.cpp and reference.cpp. Throws UsageError if they fail.
    Exam(const Harness& harness, uint64_t seed, unsigned threads);

    const Problem& problem(size_t caseIndex) const { return problems_[caseIndex]; }

    // Only the results have elements.
    const Values& expected(size_t caseIndex) const { return answers_[caseIndex]; }

    // Nothing if the run ended well with the right values.
    std::optional<Finding> judge(size_t caseIndex, const Run& run) const;
    std::optional<Finding> judgeValues(size_t caseIndex, const Values& outputs,
                                       const std::optional<Launch>& launch = std::nullopt) const;

private:
    std::optional<Finding> askCustomCheck(size_t caseIndex, const Values& outputs) const;

    const Lab& lab_;
    std::vector<Problem> problems_;
    std::vector<Values> answers_;
    std::optional<AuthorsProgram> checker_;
};

}  // namespace primer::lab
