// The conditions under which everyone in a marks folder is graded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lab/classroom/record.hpp"
#include "lab/content/lab.hpp"

namespace primer::lab {

struct LateRule {
    double percent = 0;  // of the score that was earned
    std::string due{};   // "2024-09-24 23:59:59", or empty

    // Code that was in on time is not made late by handing it in again.
    bool findsLate(const Record& record) const;
};

// Each takes what its flag was given, and throws UsageError if that is malformed.
double parseLatePenalty(const std::string& text);
std::string parseDue(const std::string& text);

struct RunConfiguration {
    std::string lab;
    std::string fingerprint;  // of all in the lab that decides the marks
    uint64_t seed = 0;
    bool usesGpu = false;
    std::vector<std::string> cases{};
    int maxScore = 0;
    LateRule lateRule{};
    bool hasOlderMarks = false;  // from an earlier version of the lab, which allows that

    // If answers are timed, this covers all that decides their points. If not, it is empty, and
    // the lab's points for speed are `unassessedPoints`.
    std::string speedFingerprint{};
    int unassessedPoints = 0;

    bool timesAnswers() const { return !speedFingerprint.empty(); }
};

RunConfiguration configurationFor(const Lab& lab, uint64_t seed, bool usesGpu, bool timesAnswers);

}  // namespace primer::lab
