#include "driver/text.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <sstream>

namespace primer::emulator {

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

Words linesOf(std::string_view text) {
    Words lines;
    for (size_t start = 0; start < text.size(); start += lines.back().size() + 1)
        lines.emplace_back(text.substr(start, text.find('\n', start) - start));
    return lines;
}

std::string demangled(const std::string& symbol) {
    if (!startsWith(symbol, "_Z")) return symbol;
    const std::unique_ptr<char, void (*)(void*)> name(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return name ? name.get() : symbol;
}

std::string contentOf(const std::filesystem::path& file) {
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return content.str();
}

}  // namespace primer::emulator
