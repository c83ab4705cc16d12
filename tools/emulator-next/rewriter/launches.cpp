#include "rewriter/launches.hpp"

namespace primer::emulator {
namespace {

// Visual Studio formats the brackets as `<< <` and `>> >`, and nvcc takes that.
bool isThreeOf(const Tokens& tokens, size_t at, std::string_view bracket) {
    return tokens[at] == bracket && tokens[at + 1] == bracket && tokens[at + 2] == bracket;
}

size_t templateArgumentsStart(const Tokens& tokens, size_t closing) {
    int depth = 0;
    for (size_t at = closing; at < tokens.size() && tokens[at] != ";"; --at) {
        if (tokens[at] == ")" || tokens[at] == "]") at = tokens.partner(at);
        if (tokens[at] == ">") ++depth;
        if (tokens[at] != "<") continue;
        if (tokens[at - 1] == "<") {
            --at;  // a shift, as in kernel<1 << 8>
        } else if (--depth == 0) {
            return at;
        }
    }
    tokens.fail(closing, "cannot find where this kernel's template arguments start");
}

bool isValueName(const Tokens& tokens, size_t at) {
    const std::string_view word = tokens[at];
    return tokens.isName(at) && word != "if" && word != "for" && word != "while" &&
           word != "else" && word != "do" && word != "return" && word != "constexpr" &&
           word != "switch";
}

// Walks back over forms such as ns::kernel<T>, table[i].kernel, pick(n) and (*pointer).
size_t kernelStart(const Tokens& tokens, size_t last) {
    if (tokens[last] == "]") return kernelStart(tokens, tokens.partner(last) - 1);
    if (tokens[last] == ">") return kernelStart(tokens, templateArgumentsStart(tokens, last) - 1);
    if (tokens[last] == ")") {
        const size_t open = tokens.partner(last);
        const bool isCall = isValueName(tokens, open - 1) || tokens[open - 1] == ">";
        return isCall ? kernelStart(tokens, open - 1) : open;
    }
    if (!isValueName(tokens, last)) tokens.fail(last + 1, "expected a kernel's name before <<<");
    const size_t first = tokens[last - 1] == "template" ? last - 1 : last;
    if (tokens[first - 1] == "." || tokens[first - 1] == "->")
        return kernelStart(tokens, first - 2);
    if (tokens[first - 1] != "::") return first;
    const bool hasScope = isValueName(tokens, first - 2) || tokens[first - 2] == ">";
    return hasScope ? kernelStart(tokens, first - 2) : first - 1;
}

}  // namespace

bool startsLaunch(const Tokens& tokens, size_t at) {
    return isThreeOf(tokens, at, "<") && tokens[at - 1] != "operator";
}

size_t rewriteLaunch(Tokens& tokens, size_t at) {
    size_t close = at + 3;
    while (!isThreeOf(tokens, close, ">") || tokens[close + 3] != "(") {
        if (close >= tokens.size() || tokens[close] == ";") {
            tokens.fail(at, "a launch has the form kernel<<<blocks, threads>>>(arguments)");
        }
        close = tokens.skip(close);
    }
    const size_t first = kernelStart(tokens, at - 1);
    tokens.erase(first, at + 2);
    tokens.erase(close, close + 2);
    tokens.replace(at, "(::primer::emulator::Launch(");
    tokens.replace(close, "), " + tokens.text(first, at - 1));
    tokens.insertAfter(tokens.partner(close + 3), ")");
    return close + 3;
}

}  // namespace primer::emulator
