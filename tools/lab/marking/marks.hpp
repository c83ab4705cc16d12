// The result of marking one submission.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace primer::lab {

// Why a case failed.
struct Finding {
    std::string diagnosis;  // such as "tail-missing"; docs/labs.md lists them
    std::string what;
    std::string reason{};    // the likely one; empty if there is none to offer
    std::string evidence{};  // values, a map or a tool's report, to be shown line for line
};

struct CaseMark {
    std::string name;
    std::string sizes;
    int points = 0;
    std::optional<Finding> finding;

    int earned() const { return finding ? 0 : points; }
};

struct Marks {
    std::string lab;
    uint64_t seed = 0;
    std::vector<std::string> checkedOn;
    std::vector<CaseMark> cases;

    int score() const {
        int total = 0;
        for (const CaseMark& mark : cases) total += mark.earned();
        return total;
    }

    int maxScore() const {
        int total = 0;
        for (const CaseMark& mark : cases) total += mark.points;
        return total;
    }

    bool areFull() const { return score() == maxScore(); }
};

}  // namespace primer::lab
