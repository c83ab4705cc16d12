#include "driver/words.hpp"

#include <cctype>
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
        if (word.find_first_of(" \t\"'\\") == std::string::npos) {
            line << word;
        } else {
            line << std::quoted(word);
        }
    }
    return line.str();
}

}  // namespace primer::emulator
