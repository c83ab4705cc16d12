#include "support/shell.hpp"

#include <wordexp.h>

#include <algorithm>
#include <cctype>
#include <string_view>

namespace primer::support {

std::string shellWord(const std::string& text) {
    const auto isPlain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
               std::string_view("/._+,-").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::all_of(text.begin(), text.end(), isPlain)) return text;
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

std::vector<std::string> shellWords(const std::string& line) {
    wordexp_t split{};
    if (wordexp(line.c_str(), &split, WRDE_NOCMD) != 0) return {line};
    std::vector<std::string> words(split.we_wordv, split.we_wordv + split.we_wordc);
    wordfree(&split);
    return words;
}

}  // namespace primer::support
