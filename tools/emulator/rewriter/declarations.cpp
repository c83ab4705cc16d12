#include "rewriter/declarations.hpp"

#include <algorithm>

namespace primer::emulator {
namespace {

size_t declarationStart(const Tokens& tokens, size_t keyword) {
    size_t first = keyword;
    while (first > 0) {
        const std::string_view before = tokens[first - 1];
        if (before == ";" || before == "{" || before == "}" || before == ":") break;
        first = before == ")" ? tokens.partner(first - 1) : first - 1;
    }
    return first;
}

// Past a <...> that starts at `at`.
size_t skipAngles(const Tokens& tokens, size_t at) {
    int depth = 0;
    for (; at < tokens.size() && tokens[at] != ";"; at = tokens.skip(at)) {
        if (tokens[at] == "<" && tokens[at + 1] == "<") {
            ++at;
        } else if (tokens[at] == "<") {
            ++depth;
        } else if (tokens[at] == ">" && --depth == 0) {
            return at + 1;
        }
    }
    return at;
}

// The next token that is not inside brackets, template arguments or an attribute.
size_t nextPart(const Tokens& tokens, size_t at) {
    if (startsAttribute(tokens, at)) return tokens.skip(at + 1);
    return tokens[at] == "<" ? skipAngles(tokens, at) : tokens.skip(at);
}

void findBody(const Tokens& tokens, size_t from, Declaration& function) {
    bool inInitialisers = false;  // as in `: x{1}, y{2} {`
    size_t at = from;
    for (; at < tokens.size() && tokens[at] != ";"; at = tokens.skip(at)) {
        inInitialisers = inInitialisers || tokens[at] == ":";
        if (tokens[at] != "{" ||
            (inInitialisers && (tokens.isName(at - 1) || tokens[at - 1] == ">")))
            continue;
        function.body = at;
        at = tokens.partner(at);
        break;
    }
    function.last = at;
}

void findVariables(const Tokens& tokens, Declaration& declaration) {
    std::optional<size_t> name;
    bool nameIsFinal = false;
    size_t at = declaration.first;
    for (; at < tokens.size(); at = nameIsFinal ? tokens.skip(at) : nextPart(tokens, at)) {
        const std::string_view token = tokens[at];
        if (token == "," || token == ";") {
            if (name) declaration.names.push_back(*name);
            name.reset();
            nameIsFinal = false;
            if (token == ";") break;
        } else if (nameIsFinal || startsAttribute(tokens, at)) {
            continue;
        } else if (token == "(" && tokens[at + 1] == "*") {
            name = at + 2;  // a pointer to a function or to an array
            nameIsFinal = true;
        } else if (tokens.isName(at)) {
            name = at;
        } else {
            nameIsFinal = token == "[" || token == "=";
        }
    }
    if (at >= tokens.size() || declaration.names.empty()) {
        tokens.fail(declaration.first, "expected a variable's name and a semicolon");
    }
    declaration.last = at;
}

}  // namespace

bool Declaration::has(const Tokens& tokens, std::string_view specifier) const {
    return std::any_of(specifiers.begin(), specifiers.end(),
                       [&](size_t at) { return tokens[at] == specifier; });
}

bool startsAttribute(const Tokens& tokens, size_t at) {
    const std::string_view word = tokens[at];
    return tokens[at + 1] == "(" && (word == "__attribute__" || word == "alignas" ||
                                     word == "__launch_bounds__" || word == "decltype");
}

Declaration declarationAround(const Tokens& tokens, size_t keyword) {
    Declaration declaration;
    const size_t beforeKeywords = tokens[keyword - 1] == "__host__" ? keyword - 2 : keyword - 1;
    if (tokens[beforeKeywords] == "]" && tokens[beforeKeywords - 1] != "]") {
        declaration.first = beforeKeywords + 1;
        declaration.isLambda = true;
        declaration.specifiers = {declaration.first, declaration.first + 1};
        declaration.names = {keyword};  // it has none of its own
        findBody(tokens, keyword, declaration);
        return declaration;
    }

    declaration.first = declarationStart(tokens, keyword);
    size_t at = declaration.first;
    for (; at < tokens.size(); at = nextPart(tokens, at)) {
        const std::string_view token = tokens[at];
        if (token == "operator") {
            declaration.names = {at};
            at += 2;  // the operator itself may be a bracket
            while (at < tokens.size() && tokens[at] != "(") ++at;
            declaration.parameters = at;
        } else if (token == "(" && tokens[at + 1] != "*" && !declaration.specifiers.empty()) {
            // The name may be followed by template arguments.
            const bool hasArguments = tokens[at - 1] == ">" && declaration.specifiers.size() > 1;
            declaration.names = {hasArguments ? declaration.specifiers.end()[-2] : at - 1};
            declaration.parameters = at;
        }
        const bool startsArray = token == "[" && tokens[at + 1] != "[";
        if (declaration.parameters || startsArray || token == "(" || token == "=" || token == ";")
            break;
        declaration.specifiers.push_back(at);
    }
    if (declaration.parameters) {
        findBody(tokens, at, declaration);
    } else {
        findVariables(tokens, declaration);
    }
    return declaration;
}

std::vector<size_t> referenceParameters(const Tokens& tokens, size_t open) {
    std::vector<size_t> names;
    for (size_t at = open + 1; at < tokens.partner(open); at = nextPart(tokens, at)) {
        const std::string_view next = tokens[at + 2];
        if (tokens[at] == "&" && tokens.isName(at + 1) && (next == "," || next == ")"))
            names.push_back(at + 1);
    }
    return names;
}

}  // namespace primer::emulator
