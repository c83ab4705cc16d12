// run.json: the terms on which everyone in a marks folder is graded.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lab/classroom/lateness.hpp"
#include "lab/content/lab.hpp"

namespace primer::lab {

struct Terms {
    std::string lab;
    std::string fingerprint;  // of all in the lab that decides the marks
    uint64_t seed = 0;
    bool usesGpu = false;
    LateRule lateRule{};
    bool hasOlderMarks = false;  // from an earlier version of the lab, which allows that

    // The oldest folders lack these until lab grade has run on them again.
    std::optional<int> maxScore{};
    std::vector<std::string> cases{};
};

Terms termsFor(const Lab& lab, uint64_t seed, bool usesGpu);

// Throws UsageError if the file is damaged.
Terms readTerms(const fs::path& file);
void writeTerms(const fs::path& file, const Terms& terms);

}  // namespace primer::lab
