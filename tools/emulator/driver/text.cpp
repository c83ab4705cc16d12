#include "driver/text.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace primer::emulator {

Words splitAtSpaces(const std::string& text) {
    Words words;
    bool isInWord = false;
    char quote = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
            isInWord = false;
            continue;
        }
        if (!isInWord) words.emplace_back();
        isInWord = true;
        if (letter == '\\' && quote != '\'' && at + 1 < text.size()) {
            words.back() += text[++at];
        } else if (letter == quote) {
            quote = 0;
        } else if (quote == 0 && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else {
            words.back() += letter;
        }
    }
    return words;
}

Words splitAtCommas(const std::string& list) {
    Words items{""};
    bool isQuoted = false;
    for (size_t at = 0; at < list.size(); ++at) {
        if (list[at] == '\\' && (list[at + 1] == ',' || list[at + 1] == '"')) {
            if (isQuoted && list[at + 1] == '"') items.back() += '\\';
            items.back() += list[++at];
        } else if (list[at] != ',' || isQuoted) {
            isQuoted = isQuoted != (list[at] == '"');
            items.back() += list[at];
        } else if (!items.back().empty()) {
            items.emplace_back();
        }
    }
    if (items.back().empty()) items.pop_back();
    return items;
}

std::string commandLine(const Words& words) {
    std::ostringstream line;
    for (const std::string& word : words) {
        if (&word != words.data()) line << ' ';
        const bool isPlain = word.find_first_of(" \t\"'\\") == std::string::npos;
        isPlain ? line << word : line << std::quoted(word);
    }
    return line.str();
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), word) != choices.end();
}

std::string between(std::string_view text, std::string_view open, std::string_view close) {
    const size_t start = text.find(open);
    if (start == std::string_view::npos) return "";
    text.remove_prefix(start + open.size());
    return std::string(text.substr(0, text.find(close)));
}

void replaceFirst(std::string& text, std::string_view from, std::string_view to) {
    if (const size_t at = text.find(from); at != std::string::npos)
        text.replace(at, from.size(), to);
}

std::string fillWith(std::string_view pattern, const Words& values) {
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
        const bool isSlot = pattern[at] == '{' && at + 2 < pattern.size() && pattern[at + 2] == '}';
        text += isSlot ? values.at(pattern[at + 1] - '0') : pattern.substr(at, 1);
        if (isSlot) at += 2;
    }
    return text;
}

Words linesOf(std::string_view text) {
    Words lines;
    for (size_t start = 0; start < text.size(); start += lines.back().size() + 1)
        lines.emplace_back(text.substr(start, text.find('\n', start) - start));
    return lines;
}

std::string contentOf(const std::filesystem::path& file) {
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return content.str();
}

}  // namespace primer::emulator
