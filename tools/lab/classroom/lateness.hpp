// Who is late, and what it costs them.
#pragma once

#include <string>

#include "lab/classroom/row.hpp"

namespace primer::lab {

struct LateRule {
    double percent = 0;  // of the score that was earned
    std::string due{};   // "2024-09-24 23:59:59", or empty

    void applyTo(Row& row) const;
};

// Each takes what its flag was given, and throws UsageError if that is malformed.
double parseLatePenalty(const std::string& text);
std::string parseDue(const std::string& text);

}  // namespace primer::lab
