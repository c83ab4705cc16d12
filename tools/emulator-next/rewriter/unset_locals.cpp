#include "rewriter/unset_locals.hpp"

#include <optional>

namespace primer::emulator {
namespace {

size_t pastSubscripts(const Tokens& tokens, size_t name) {
    size_t at = name + 1;
    while (tokens[at] == "[") at = tokens.skip(at);
    return at;
}

// Past `sum[i]`, and also past `force.x` where the variable is a float3 or one of its kin.
size_t pastElement(const Tokens& tokens, size_t name, bool isVector) {
    const size_t at = pastSubscripts(tokens, name);
    return isVector && tokens[at] == "." ? at + 2 : at;
}

bool isVectorType(const Tokens& tokens, size_t at) {
    return tokens.isOneOf(at, {"float2", "float3", "float4", "double2", "double3", "double4",
                               "int2", "int3", "int4", "uint2", "uint3", "uint4"});
}

size_t statementEnd(const Tokens& tokens, size_t at) {
    while (at < tokens.size() && !tokens.isOneOf(at, {";", ")", "}"})) at = tokens.skip(at);
    return at;
}

std::optional<size_t> nextMention(const Tokens& tokens, size_t name, size_t first, size_t end) {
    for (size_t at = first; at < end; ++at) {
        if (tokens[at] == tokens[name] && !tokens.isQualified(at)) return at;
    }
    return std::nullopt;
}

// Other functions might take it by reference, and set it.
bool needsValue(const Tokens& tokens, size_t mention, size_t after) {
    if (tokens.isOneOf(mention - 1, {"&", "sizeof"}) ||
        tokens.isOneOf(after, {".", "->", "(", "="}))
        return false;
    return tokens.isOneOf(after, {"+", "-", "*", "/", "%", "|", "^", "<", ">"}) ||
           (tokens.isOneOf(mention - 1, {"+", "-", "/", "<", ">"}) && tokens[after] != "{" &&
            (tokens[mention - 1] != ">" || tokens.isOneOf(after, {")", "?"}))) ||
           tokens.isOneOf(tokens.enclosing(mention) - 1,
                          {"min", "max", "fmin", "fmax", "fminf", "fmaxf", "fma", "fmaf"});
}

void watchLocal(Tokens& tokens, size_t name, bool isVector, size_t semicolon, size_t scopeEnd) {
    std::optional<size_t> use = nextMention(tokens, name, name + 1, scopeEnd);
    if (!use || *use < semicolon) return;
    if (const size_t after = pastElement(tokens, *use, isVector); tokens[after] == "=")
        use = nextMention(tokens, name, after, statementEnd(tokens, after));  // sum = sum + x
    if (!use || !needsValue(tokens, *use, pastElement(tokens, *use, isVector))) return;
    const std::string text(tokens[name]);
    tokens.insertAfter(
        semicolon, " ::primer::emulator::declaredUnset(" + text + (isVector ? ", true);" : ");"));
    tokens.insertBefore(*use, " ::primer::emulator::firstUse(");
    tokens.insertAfter(pastElement(tokens, *use, isVector) - 1, ", \"" + text + "\")");
}

bool isClassBody(const Tokens& tokens, size_t brace) {
    for (size_t at = brace - 1; at < brace && !tokens.isOneOf(at, {";", "{", "}"}); --at) {
        if (tokens[at] == ")") at = tokens.partner(at);
        const bool isTemplateParameter = tokens.isOneOf(at - 1, {"<", ","});
        if (tokens.isOneOf(at, {"struct", "class", "union"}) && !isTemplateParameter) return true;
    }
    return false;
}

}  // namespace

void watchUnsetLocals(Tokens& tokens, size_t first) {
    if (!tokens.isOneOf(first - 1, {";", "{", "}"})) return;
    size_t at = first;
    for (; tokens.isName(at) && tokens.isName(at + 1); ++at) {
        if (tokens.isOneOf(at, {"return", "goto", "else", "do", "case", "delete", "throw", "using",
                                "typedef", "static", "extern", "register", "volatile", "struct",
                                "class", "union", "enum", "__shared__", "__device__"}))
            return;
    }
    if (at == first) return;
    const size_t scope = tokens.enclosing(first);
    const size_t semicolon = statementEnd(tokens, at);
    if (tokens[scope] != "{" || tokens[semicolon] != ";" || isClassBody(tokens, scope)) return;

    const bool isVector = isVectorType(tokens, at - 1);
    for (; at < semicolon; ++at) {
        if (tokens.isName(at) && tokens.isOneOf(pastSubscripts(tokens, at), {",", ";"}))
            watchLocal(tokens, at, isVector, semicolon, tokens.partner(scope));
        for (; at < semicolon && tokens[at] != ","; at = tokens.skip(at)) {
            // After these, a comma may not start another variable.
            if (tokens.isOneOf(at, {"<", "{"})) return;
        }
    }
}

}  // namespace primer::emulator
