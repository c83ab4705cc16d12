// Small helpers for the text of command lines, source files, LLVM's IR and PTX.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "app/text.hpp"

namespace primer::emulator {

using app::contains;
using app::startsWith;

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

// Splits at white space as a shell does, and removes the quotes.
Words splitAtSpaces(const std::string& text);

// Splits one of nvcc's lists. A comma stays if it is in double quotes or follows a backslash.
Words splitAtCommas(const std::string& list);

// The flags in `text` if they are wanted, and otherwise none.
inline Words flagsIf(bool areWanted, const std::string& text) {
    return areWanted ? splitAtSpaces(text) : Words{};
}

// The words on one line, in quotes where they need them.
std::string commandLine(const Words& words);

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> choices);

// What lies between the first `open` and the next `close`, or the end. Empty if there is no `open`.
std::string between(std::string_view text, std::string_view open, std::string_view close);

void replaceFirst(std::string& text, std::string_view from, std::string_view to);

// Replaces {0} by the first value, {1} by the second, and so on. Each is a string or a number.
std::string fillWith(std::string_view pattern, const Words& values);

template <typename... Values>
std::string fill(std::string_view pattern, const Values&... values) {
    [[maybe_unused]] const auto textOf = [](const auto& value) -> std::string {
        if constexpr (std::is_integral_v<std::decay_t<decltype(value)>>) {
            return std::to_string(value);
        } else {
            return value;
        }
    };
    return fillWith(pattern, {textOf(values)...});
}

Words linesOf(std::string_view text);

// Empty if it cannot be read.
std::string contentOf(const std::filesystem::path& file);

}  // namespace primer::emulator
