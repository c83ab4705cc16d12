// Splits a file, a namespace or a class into its items: functions, variables, types and so on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rewriter/tokens.hpp"

namespace primer::emulator {

// All numbers are token positions.
struct ScopeItem {
    enum class Kind { Namespace, Class, Function, Other };

    Kind kind = Kind::Other;
    size_t first = 0;
    size_t last = 0;
    std::optional<size_t> body;  // the { of a namespace, a class or a function
    std::vector<size_t> names;   // those that it declares
    std::vector<size_t> head;    // the tokens before its body or first value, outside brackets

    // What makes two items the same one, whatever their attributes, bodies and first values.
    std::string identity;

    bool has(const Tokens& tokens, std::initializer_list<std::string_view> words) const;
};

// The items from `first` up to, but not including, `end`.
std::vector<ScopeItem> itemsBetween(const Tokens& tokens, size_t first, size_t end);

}  // namespace primer::emulator
