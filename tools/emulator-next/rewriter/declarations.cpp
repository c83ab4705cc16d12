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

// Of the parameter in [first, end). A name that no type precedes is itself the type.
std::optional<size_t> parameterName(const Tokens& tokens, size_t first, size_t end) {
    std::optional<size_t> name;
    bool sawType = false;
    for (size_t at = first; at < end;) {
        if (tokens[at] == "(" && tokens.isOneOf(at + 1, {"*", "&"})) {
            end = tokens.partner(at++);  // a pointer to a function or to an array
            continue;
        }
        const bool isQualifier =
            tokens.isOneOf(at, {"const", "volatile", "register", "struct", "class", "union", "enum",
                                "typename", "__restrict", "__restrict__", "__grid_constant__"}) ||
            (startsAttribute(tokens, at) && tokens[at] != "decltype");
        if (tokens.isName(at) && !isQualifier) {
            const bool isType = tokens[at - 1] == "::" || tokens[at + 1] == "::" ||
                                tokens.isOneOf(at, {"int", "long", "short", "char", "double",
                                                    "signed", "unsigned", "__int128"});
            if (sawType && !isType) name = at;
            sawType = true;
        }
        at = nextPart(tokens, at);
    }
    return name;
}

}  // namespace

bool Declaration::has(const Tokens& tokens, std::string_view specifier) const {
    return std::any_of(specifiers.begin(), specifiers.end(),
                       [&](size_t at) { return tokens[at] == specifier; });
}

bool startsAttribute(const Tokens& tokens, size_t at) {
    const std::string_view word = tokens[at];
    return tokens[at + 1] == "(" &&
           (word == "__attribute__" || word == "alignas" || word == "__launch_bounds__" ||
            word == "__maxnreg__" || word == "decltype");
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
        if (token == "(" && at < keyword) continue;  // as in requires (sizeof(T) == 4)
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

std::vector<NamedParameter> namedParameters(const Tokens& tokens, size_t open) {
    std::vector<NamedParameter> parameters;
    const size_t close = tokens.partner(open);
    for (size_t first = open + 1; first < close;) {
        size_t end = first;
        while (end < close && !tokens.isOneOf(end, {",", "="})) end = nextPart(tokens, end);
        if (const std::optional<size_t> name = parameterName(tokens, first, std::min(end, close)))
            parameters.push_back({*name, tokens[*name - 1] == "."});
        // In a default value, < may be a comparison or open template arguments.
        while (end < close && tokens[end] != ",") {
            const size_t next = nextPart(tokens, end);
            end = next <= close ? next : tokens.skip(end);
        }
        first = end + 1;
    }
    return parameters;
}

}  // namespace primer::emulator
