#include "driver/spellings.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "driver/text.hpp"

namespace primer::emulator {
namespace {

struct Token {
    std::string text;
    std::string space;  // and comments, behind it
};
using Tokens = std::vector<Token>;

size_t endOf(const std::string& source, const std::string& closer, size_t at) {
    return std::min(source.find(closer, at), source.size() - closer.size()) + closer.size();
}

bool isInName(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

size_t tokenEnd(const std::string& source, size_t at) {
    const char first = source[at];
    if (source.compare(at, 3, "R\"(") == 0) return endOf(source, ")\"", at);
    if (first == '"' || first == '\'') {
        for (++at; at + 1 < source.size() && source[at] != first && source[at] != '\n'; ++at) {
            if (source[at] == '\\') ++at;
        }
    } else if (isInName(first)) {
        const bool isNumber = std::isdigit(static_cast<unsigned char>(first)) != 0;
        while (isInName(source[at + 1]) || (isNumber && source[at + 1] == '\'')) ++at;
    }
    return std::min(at + 1, source.size());
}

size_t spaceEnd(const std::string& source, size_t at) {
    while (at < source.size()) {
        if (source.compare(at, 2, "//") == 0) {
            at = endOf(source, "\n", at);
        } else if (source.compare(at, 2, "/*") == 0) {
            at = endOf(source, "*/", at + 2);
        } else if (std::isspace(static_cast<unsigned char>(source[at])) != 0) {
            ++at;
        } else {
            break;
        }
    }
    return at;
}

// The first token and the last three are empty, so that each real one has neighbours.
Tokens tokensOf(const std::string& source) {
    Tokens tokens;
    for (size_t at = 0; at < source.size();) {
        const size_t end = tokens.empty() ? 0 : tokenEnd(source, at);
        const size_t next = spaceEnd(source, end);
        tokens.push_back({source.substr(at, end - at), source.substr(end, next - end)});
        at = next;
    }
    tokens.resize(tokens.size() + 3);
    return tokens;
}

void joinLaunchBrackets(Tokens& tokens, size_t at) {
    const std::string three = tokens[at].text + tokens[at + 1].text + tokens[at + 2].text;
    if ((three != "<<<" || tokens[at - 1].text == "operator") &&
        (three != ">>>" || tokens[at + 3].text != "("))
        return;
    tokens[at + 2].space.insert(0, tokens[at].space + tokens[at + 1].space);
    tokens[at].space = tokens[at + 1].space = "";
}

// In an asm statement with no operands, clang too leaves % alone.
void doublePercentSigns(Tokens& tokens, size_t at) {
    size_t colon = at;
    while (!isOneOf(tokens[colon].text, {":", ";", ""})) ++colon;
    for (; at < colon && tokens[colon].text == ":"; ++at) {
        std::string& text = tokens[at].text;
        for (size_t sign = text.find('%'); sign < text.size(); sign = text.find('%', sign + 2)) {
            if (std::isalpha(static_cast<unsigned char>(text[sign + 1])) != 0)
                text.insert(sign, "%");
        }
    }
}

size_t lastOnLine(const Tokens& tokens, size_t at) {
    while (!contains(tokens[at].space, "\n") && !tokens[at].text.empty()) ++at;
    return at;
}

// nvcc reads its preprocessor's output a second time, so there a macro can expand to a #pragma.
void respellPragma(Tokens& tokens, size_t at) {
    const size_t last = lastOnLine(tokens, at);
    if (at > 3 && tokens[at - 3].text == "define" && lastOnLine(tokens, at - 3) == last) {
        tokens[at - 1].text = "_Pragma(\"";
        tokens[at].text = "";
        tokens[last].text += "\")";
    } else if (tokens[at + 1].text == "unroll" &&
               !isOneOf(tokens[last + 1].text, {"for", "while", "do"})) {
        tokens[at + 1].text = "//";
    }
}

// `__shared__ T a[4];` becomes a typedef, an Unconstructed of that type, and a reference to its
// value. That reference is a constant, so a lambda does not copy what it names.
void leaveUnconstructed(Tokens& tokens, size_t at) {
    std::vector<size_t> names;
    size_t end = at;
    for (int depth = 0; tokens[end].text != ";"; ++end) {
        const std::string& text = tokens[end].text;
        if (isOneOf(text, {"", "=", "{"}) || (depth == 0 && text == "(")) return;
        if (isOneOf(text, {"<", "["})) ++depth;
        if (isOneOf(text, {">", "]"})) --depth;
        if (depth == 0 && isInName(text[0]) && isOneOf(tokens[end + 1].text, {"[", ",", ";"}))
            names.push_back(end);
    }
    if (tokens[at - 1].text == "static") tokens[at - 1].text = "";
    tokens[at].text = "typedef";
    for (const size_t each : names) {
        const std::string name = tokens[each].text;
        tokens[each].text += "_type_";
        tokens[end].text += " __shared__ ::primer::emulator::Unconstructed<" + tokens[each].text +
                            "> " + name + "_;";
        tokens[end].text += " auto& " + name + " = " + name + "_.value;";
    }
}

}  // namespace

std::set<size_t> linesOfSharedObjects(const std::string& errors, const std::string& file) {
    std::set<size_t> lines;
    const std::string place = std::filesystem::path(file).filename().string() + ':';
    for (const std::string& message : linesOf(errors)) {
        if (contains(message, "for __shared__ variables") ||
            contains(message, "no matching constructor"))
            lines.insert(std::strtoul(between(message, place, ":").c_str(), nullptr, 10));
    }
    return lines;
}

std::string withSpellingsForClang(const std::string& source,
                                  const std::set<size_t>& sharedObjectLines) {
    size_t line = 1;
    Tokens tokens = tokensOf(source);
    for (size_t at = 1; at + 3 < tokens.size(); ++at) {
        const std::string& before = tokens[at - 1].text;
        std::string& text = tokens[at].text;
        const std::string passed = before + tokens[at - 1].space;
        line += static_cast<size_t>(std::count(passed.begin(), passed.end(), '\n'));
        if (text == "__shared__" && sharedObjectLines.count(line) > 0)
            leaveUnconstructed(tokens, at);
        if (text == "<" || text == ">") joinLaunchBrackets(tokens, at);
        if (isOneOf(text, {"asm", "__asm", "__asm__"})) doublePercentSigns(tokens, at);
        if (text == "pragma" && before == "#") respellPragma(tokens, at);
        if (text == "alignas" && isOneOf(before, {"__shared__", "__device__", "__constant__"}))
            text = "_Alignas";
        if (text == "typeof") text = "__typeof__";
        if (text == "consteval" && !isOneOf(before, {"if", "!", ")"}))
            text = "__host__ __device__ consteval";
    }
    std::string edited;
    for (const Token& token : tokens) edited += token.text + token.space;
    return edited;
}

}  // namespace primer::emulator
