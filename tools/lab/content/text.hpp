// Takes text apart, and makes what others wrote safe to show.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/shell.hpp"

namespace primer::lab {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

std::vector<std::string> linesOf(const std::string& text);
std::vector<std::string> wordsOf(const std::string& text);
std::string replaced(std::string text, const std::string& part, const std::string& replacement);

// Valid UTF-8, with no control characters but newlines and tabs, so no terminal acts on it.
std::string printable(const std::string& text);
std::string printableLine(const std::string& text);

// A heading and its lines, made safe to print. Empty if there are no lines.
std::string listUnder(const std::string& heading, const std::vector<std::string>& lines);

using support::shellWord;

// Each is a view into `source`.
std::vector<std::string_view> tokensOf(std::string_view source);

}  // namespace primer::lab
