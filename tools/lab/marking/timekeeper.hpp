// Times answers on a lab's large problem. Every call has inputs of its own, and the results of
// every call are checked.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lab/marking/exam.hpp"

namespace primer::lab {

class Timekeeper {
public:
    // The first call also loads the kernels, so it is seldom the fastest.
    static constexpr size_t kCalls = 4;

    // Draws fresh inputs, and times the lab's solution if it has one. Throws UsageError if that
    // fails. With no GPU, the times are estimates, which earn nothing.
    Timekeeper(const Lab& lab, Bench bench, Sandbox sandbox, const std::optional<Gpu>& gpu,
               unsigned threads);
    Timekeeper(const Timekeeper&) = delete;
    Timekeeper& operator=(const Timekeeper&) = delete;

    // Several threads may call this at once.
    std::unique_ptr<Program> build(const Answer& answer, bool needsPrints = false) const;

    // The mark has either a speed or a finding. Nothing else should be running meanwhile.
    SpeedMark time(const Program& program) const;

    const std::string& sizes() const { return exam_.problem(0).sizes; }

    // Nothing in a handout. Ratios are then to the lab's stated rate, if it has one.
    const std::optional<Speed>& solution() const { return solution_; }

private:
    Speed speedOf(const TimingReport& timing) const;

    Bench bench_;
    Lab calls_;  // the lab, with a case for each timed call
    Sandbox sandbox_;
    Harness harness_;
    Exam exam_;
    std::optional<Speed> solution_;
};

bool hasSolution(const Lab& lab);

}  // namespace primer::lab
