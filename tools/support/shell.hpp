// Converts between words and the text that a user types in a shell.
#pragma once

#include <string>
#include <vector>

namespace primer::support {

// Adds quotes where a shell needs them, for the commands that messages suggest.
std::string shellWord(const std::string& text);

// Splits a line as a shell does, but never runs a command. A malformed line stays one word.
std::vector<std::string> shellWords(const std::string& line);

}  // namespace primer::support
