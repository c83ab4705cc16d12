#include "app/text.hpp"

#include <array>
#include <cctype>
#include <cstdio>

namespace primer::app {
namespace {

bool isControl(char character) {
    return std::iscntrl(static_cast<unsigned char>(character)) != 0;
}

}  // namespace

std::string formatList(const char* pattern, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    std::string text(std::vsnprintf(nullptr, 0, pattern, arguments), '\0');
    std::vsnprintf(text.data(), text.size() + 1, pattern, again);
    va_end(again);
    return text;
}

std::string format(const char* pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    std::string text = formatList(pattern, arguments);
    va_end(arguments);
    return text;
}

std::string bytesText(double bytes) {
    constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
    return format("%.4g %s", bytes, kUnits[unit]);
}

std::string secondsText(double seconds) {
    if (seconds < 1e-3) return format("%.1f us", seconds * 1e6);
    if (seconds < 1) return format("%.2f ms", seconds * 1e3);
    return format("%.2f s", seconds);
}

std::string lowerCase(std::string text) {
    for (char& letter : text) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return text;
}

std::string trimmed(const std::string& text) {
    constexpr const char* kSpace = " \t\r\n";
    const size_t first = text.find_first_not_of(kSpace);
    if (first == std::string::npos) return "";
    return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (size_t i = 0; i < parts.size(); ++i) {
        if (i > 0) text += separator;
        text += parts[i];
    }
    return text;
}

bool startsWith(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::string escapeMarkdown(std::string_view text) {
    constexpr std::string_view kMarkup = "\\`*_[]<>|&~$";
    std::string escaped;
    for (const char character : text) {
        if (kMarkup.find(character) != std::string_view::npos) escaped += '\\';
        escaped += isControl(character) ? ' ' : character;
    }
    return escaped;
}

std::string escapeXml(std::string_view text) {
    constexpr std::string_view kMarkup = "<>&\"'";
    std::string escaped;
    for (const char character : text) {
        if (kMarkup.find(character) != std::string_view::npos) {
            escaped += format("&#%d;", character);
        } else {
            escaped += isControl(character) ? ' ' : character;
        }
    }
    return escaped;
}

}  // namespace primer::app
