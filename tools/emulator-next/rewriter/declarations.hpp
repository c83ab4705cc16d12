// Finds the parts of a declaration without knowing what any name in it means.
#pragma once

#include <optional>
#include <vector>

#include "rewriter/tokens.hpp"

namespace primer::emulator {

// All numbers are token positions.
struct Declaration {
    size_t first = 0;
    size_t last = 0;                   // its ; or the } of a function's body
    std::optional<size_t> parameters;  // a function's (
    std::optional<size_t> body;        // a function's {
    std::vector<size_t> names;         // of the function, or of each variable
    std::vector<size_t> specifiers;    // everything before the first name, outside brackets
    bool isLambda = false;

    bool isFunction() const { return parameters || isLambda; }
    bool has(const Tokens& tokens, std::string_view specifier) const;
};

// The declaration that holds a keyword such as __device__ at `keyword`.
Declaration declarationAround(const Tokens& tokens, size_t keyword);

// Whether the token starts something like __attribute__((...)), whose brackets are no parameters.
bool startsAttribute(const Tokens& tokens, size_t at);

struct NamedParameter {
    size_t name;
    bool isPack;
};

// Of the function whose ( is at `open`.
std::vector<NamedParameter> namedParameters(const Tokens& tokens, size_t open);

}  // namespace primer::emulator
