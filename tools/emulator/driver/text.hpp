// Small helpers for the text of source files, LLVM's IR and PTX.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "app/text.hpp"
#include "driver/words.hpp"

namespace primer::emulator {

using app::contains;
using app::startsWith;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> choices);

// What lies between the first `open` and the next `close`, or the end. Empty if there is no `open`.
std::string between(std::string_view text, std::string_view open, std::string_view close);

void replaceFirst(std::string& text, std::string_view from, std::string_view to);

Words linesOf(std::string_view text);

// "f(int)" for "_Z1fi". Any other name stays as it is.
std::string demangled(const std::string& symbol);

// Empty if it cannot be read.
std::string contentOf(const std::filesystem::path& file);

}  // namespace primer::emulator
