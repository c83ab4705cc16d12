// The result of marking one submission.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lab/content/ranges.hpp"
#include "lab/running/run_report.hpp"

namespace primer::lab {

// Why a case failed.
struct Finding {
    std::string diagnosis;  // such as "tail-missing"; docs/labs.md lists them
    std::string what;
    std::string reason{};             // the likely one; empty if there is none to offer
    std::string evidence{};           // values, a map or a tool's report, to be shown line for line
    std::optional<Cell> wrongCell{};  // the first, if it is the values that are wrong
    bool isReasonSeen = false;        // and not guessed, so that a lab's advice does not replace it
    std::string advice{};             // the lab author's, for any answer with this diagnosis
};

struct CaseMark {
    std::string name;
    std::string sizes;
    int points = 0;
    std::optional<Finding> finding;
    std::vector<std::string> limits{};  // in words
    std::string stage{};                // empty if the lab has none
    bool isHidden = false;

    std::string fullName() const { return stage.empty() ? name : stage + ": " + name; }
    bool passes() const { return !finding; }
    int earned() const { return passes() ? points : 0; }
};

struct Speed {
    std::string gpu;
    double seconds = 0;  // of the fastest call
    double rate = 0;
    std::string unit;                     // "GB/s" or "GFLOP/s"
    std::optional<double> shareOfPeak{};  // empty where no known peak sets the limit
    double ratio = 1;                     // to the speed of the lab's solution
};

// Points that are not assessed are left out of both the score and full marks.
struct SpeedMark {
    int points = 0;  // the most that the lab gives for speed
    bool isAssessed = false;
    int earned = 0;

    // An answer that is assessed has neither of these if it failed a case, and so was not timed.
    std::optional<Speed> speed{};
    std::optional<Finding> finding{};
};

struct Marks {
    std::string lab;
    uint64_t seed = 0;
    std::vector<std::string> checkedOn;
    std::vector<CaseMark> cases;
    std::vector<std::string> rules{};  // in words, for every case
    int withheldPoints = 0;            // for hidden cases that a handout cannot run
    SpeedMark forSpeed{};
    std::vector<std::string> warnings{};  // the compiler's, which cost nothing
    bool needsPrints = false;  // it is right only with its prints, so it was marked with them

    int score() const { return sumOf(cases, &CaseMark::earned) + forSpeed.earned; }
    int maxScore() const {
        return sumOf(cases, &CaseMark::points) + (forSpeed.isAssessed ? forSpeed.points : 0);
    }
    bool areFull() const { return score() == maxScore(); }
    bool passesEveryCase() const { return allOf(cases, &CaseMark::passes); }
};

}  // namespace primer::lab
