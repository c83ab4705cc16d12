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

// Splits at white space as a shell does, and removes the quotes.
Words splitAtSpaces(const std::string& text);

// Splits one of nvcc's lists. A comma stays if it is in double quotes or follows a backslash.
Words splitAtCommas(const std::string& list);

// The words on one line, in quotes where they need them.
std::string commandLine(const Words& words);

}  // namespace primer::emulator
