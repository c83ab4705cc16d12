// A command line, or a part of one.
#pragma once

#include <string>
#include <vector>

namespace primer::emulator {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace primer::emulator
