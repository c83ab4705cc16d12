// A lab's hints: the sections of its hints.md, from the gentlest to the plainest.
#pragma once

#include <string>
#include <vector>

#include "lab/content/lab.hpp"

namespace primer::lab {

struct Hint {
    std::string title;
    std::string text;
};

// Throws UsageError if there are none.
std::vector<Hint> readHints(const Lab& lab);

}  // namespace primer::lab
