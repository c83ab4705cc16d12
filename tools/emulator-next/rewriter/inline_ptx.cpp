#include "rewriter/inline_ptx.hpp"

#include <algorithm>

#include "ptx/program.hpp"

namespace primer::emulator {
namespace {

bool isString(std::string_view token) {
    return token.size() > 1 && token.back() == '"';
}

// Only white space and quotes are ever escaped in PTX.
std::string contentOf(std::string_view literal) {
    if (literal[0] == 'R') {
        const size_t open = literal.find('(');
        return std::string(literal.substr(open + 1, literal.rfind(')') - open - 1));
    }
    std::string content;
    for (size_t at = 1; at + 1 < literal.size(); ++at)
        content += literal[at] != '\\' ? literal[at] : literal[++at] == 'n' ? '\n' : ' ';
    return content;
}

// A PTX instruction has modifiers after dots, and ends in a semicolon.
bool looksLikePtx(const std::string& text) {
    const size_t start = std::min(text.find_first_not_of("{ \n"), text.size());
    const size_t dot = text.find('.', start + 1);
    return dot < text.find_first_of(" \n;", start) && text.find(';') != std::string::npos;
}

// A header may wrap instructions that the program never uses, so this is an error only where the
// compiler has to produce the code.
void refuseIfUsed(Tokens& tokens, size_t keyword, size_t close, std::string what) {
    for (char& letter : what) letter = letter == '"' || letter == '\\' ? '?' : letter;
    const std::string function = "primer_unsupported_ptx_" + std::to_string(keyword);
    tokens.erase(keyword, close);
    tokens.replace(keyword, "do { extern void " + function +
                                "() __attribute__((error(\"the emulator does not support " + what +
                                "\"))); " + function + "(); } while (false)");
}

}  // namespace

void rewriteAsm(Tokens& tokens, size_t keyword, bool mayBeForHost) {
    size_t open = keyword + 1;
    while (tokens.isName(open)) ++open;
    if (tokens[open] != "(") return;
    const size_t close = tokens.partner(open);

    std::string text;
    size_t afterText = open + 1;
    while (isString(tokens[afterText])) text += contentOf(tokens[afterText++]);
    std::vector<size_t> constraints;
    for (size_t at = afterText; at < close; at = tokens.skip(at)) {
        if (isString(tokens[at]) && tokens[at + 1] == "(") constraints.push_back(at);
    }

    try {
        ptx::parse(text, constraints.size());
    } catch (const ptx::Unsupported& unsupported) {
        if (!mayBeForHost || looksLikePtx(text))
            refuseIfUsed(tokens, keyword, close, unsupported.what);
        return;
    }
    if (mayBeForHost && text.empty()) return;

    tokens.erase(keyword, open - 1);
    tokens.replace(keyword, "::primer::emulator::ptx::run");
    for (size_t at = afterText; at < close; at = tokens.skip(at)) {
        if (tokens[at] != "(") tokens.erase(at, at);
    }
    for (const size_t at : constraints) {
        size_t first = at;  // a macro may have put the constraint together from several strings
        while (isString(tokens[first - 1])) --first;
        const char mode = tokens[first][1];
        tokens.replace(at, std::string(", ::primer::emulator::ptx::") + (mode == '='   ? "out"
                                                                         : mode == '+' ? "inOut"
                                                                                       : "in"));
    }
}

}  // namespace primer::emulator
