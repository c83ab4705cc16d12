// Cuts C++ into words, literals and signs.
#include <algorithm>
#include <cctype>

#include "app/text.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

bool isInWord(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

// A quote that is never closed ends with its line.
size_t lengthOfLiteral(std::string_view text) {
    size_t at = 1;
    while (at < text.size() && text[at] != text[0] && text[at] != '\n')
        at += text[at] == '\\' ? 2 : 1;
    return at + 1;
}

size_t lengthOfWord(std::string_view text) {
    const bool isNumber = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
    size_t at = 1;
    while (at < text.size() && (isInWord(text[at]) || (isNumber && text[at] == '\''))) ++at;
    return at;
}

// Zero unless the text starts with a comment or a space. A backslash only joins two lines.
size_t lengthOfGap(std::string_view text) {
    if (app::startsWith(text, "//")) return text.find_first_of("\r\n");
    if (app::startsWith(text, "/*")) return std::min(text.find("*/", 2), text.size()) + 2;
    return std::isspace(static_cast<unsigned char>(text[0])) != 0 || text[0] == '\\' ? 1 : 0;
}

size_t lengthOfToken(std::string_view text) {
    if (text[0] == '"' || text[0] == '\'') return lengthOfLiteral(text);
    return isInWord(text[0]) ? lengthOfWord(text) : 1;
}

}  // namespace

std::vector<std::string_view> tokensOf(std::string_view source) {
    std::vector<std::string_view> tokens;
    while (!source.empty()) {
        size_t length = lengthOfGap(source);
        if (length == 0) {
            length = lengthOfToken(source);
            tokens.push_back(source.substr(0, length));
        }
        source.remove_prefix(std::min(length, source.size()));
    }
    return tokens;
}

}  // namespace primer::lab
