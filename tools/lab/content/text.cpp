#include "lab/content/text.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>

#include "app/json.hpp"
#include "app/text.hpp"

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

std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(replaced(replaced(text, "\r\n", "\n"), "\r", "\n"));
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

std::vector<std::string> wordsOf(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::string replaced(std::string text, const std::string& part, const std::string& replacement) {
    std::string result;
    size_t start = 0;
    for (size_t at = 0; (at = text.find(part, start)) != std::string::npos;
         start = at + part.size())
        result.append(text, start, at - start).append(replacement);
    return result.append(text, start);
}

std::string printable(const std::string& text) {
    std::string valid = app::Json::parse(app::jsonText(text));
    std::replace_if(
        valid.begin(), valid.end(),
        [](unsigned char byte) {
            return (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f;
        },
        ' ');
    return valid;
}

std::string printableLine(const std::string& text) {
    return replaced(replaced(printable(text), "\n", " "), "\t", " ");
}

std::string listUnder(const std::string& heading, const std::vector<std::string>& lines) {
    if (lines.empty()) return "";
    std::string text = "\n" + printableLine(heading) + "\n";
    for (const std::string& line : lines) text += "  " + printableLine(line) + "\n";
    return text;
}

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
