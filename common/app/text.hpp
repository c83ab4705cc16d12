// Formatting, and escaping that keeps a user's text as text.
#pragma once

#include <cstdarg>
#include <string>
#include <string_view>
#include <vector>

#ifdef __GNUC__
#define PRIMER_PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define PRIMER_PRINTF_LIKE(position)
#endif

namespace primer::app {

std::string format(const char* pattern, ...) PRIMER_PRINTF_LIKE(1);
std::string formatList(const char* pattern, va_list arguments);

std::string bytesText(double bytes);      // "1.5 GiB"
std::string secondsText(double seconds);  // "12.3 us"

std::string lowerCase(std::string text);
std::string trimmed(const std::string& text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
bool startsWith(std::string_view text, std::string_view prefix);
bool contains(std::string_view text, std::string_view part);

std::string escapeMarkdown(std::string_view text);
std::string escapeXml(std::string_view text);

}  // namespace primer::app
