// Draws round trips one below another, against one axis of time.
#pragma once

#include <string>
#include <vector>

#include "timeline.hpp"

namespace streams {

struct Trace {
    std::string variant;
    std::vector<Span> spans;  // in the order of their ends
};

std::string renderTimelines(const std::string& title, const std::vector<Trace>& traces);

}  // namespace streams
