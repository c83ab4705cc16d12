// A lab's problems for one seed, with the right answers, which stay in this process, and the passes
// that mark an answer on them.
#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <vector>

#include "lab/marking/marks.hpp"
#include "lab/running/author_code.hpp"
#include "lab/running/program.hpp"

namespace primer::lab {

class Exam {
public:
    // Runs the lab's generate.cpp and reference.cpp. Throws UsageError if they fail. In the
    // background, the first use of a problem waits for them, and throws that.
    Exam(const Harness& harness, uint64_t seed, unsigned threads, bool inBackground = false);

    const Problem& problem(size_t caseIndex) const {
        prepared_.get();
        return problems_[caseIndex];
    }

    // Only the results have elements.
    const Values& expected(size_t caseIndex) const {
        prepared_.get();
        return answers_[caseIndex];
    }

    // Nothing if the run ended well with the right values.
    std::optional<Finding> judge(size_t caseIndex, const Run& run) const;
    std::optional<Finding> judgeValues(size_t caseIndex, const Values& outputs,
                                       const std::optional<Launch>& launch = std::nullopt) const;

private:
    void prepare(const Harness& harness, uint64_t seed, unsigned threads);
    std::optional<Finding> askCustomCheck(size_t caseIndex, const Values& outputs) const;

    const Lab& lab_;
    std::vector<Problem> problems_;
    std::vector<Values> answers_;
    std::vector<std::string> wideIntegers_;
    std::optional<AuthorsProgram> checker_;
    std::shared_future<void> prepared_;  // last, since its thread uses the others
};

// Sets the finding of each case that fails.
void markOnEmulator(const Harness& harness, const Exam& exam, const Answer& answer,
                    unsigned threads, Marks& marks);

// Stops at the first case that fails.
std::optional<Finding> firstFindingOnEmulator(const Harness& harness, const Exam& exam,
                                              const Answer& answer);

// For the cases that have passed on the emulator, so it can only take marks away.
void markOnGpu(const Harness& harness, const Exam& exam, const Answer& answer, unsigned threads,
               Marks& marks);

// Replaces guesses with causes that were seen. The diagnoses stay as they are. There is a run for
// each case that ended badly or with wrong values.
void addSeenCauses(Marks& marks, const Lab& lab, const Exam& exam, const Answer& answer,
                   const std::vector<std::optional<Run>>& runs);

}  // namespace primer::lab
