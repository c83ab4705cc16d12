#include "rewriter/print_places.hpp"

#include <string>

namespace primer::emulator {
namespace {

// Whether the statement that has reached `at` began with for, while or do.
bool isInLoopStatement(const Tokens& tokens, size_t at) {
    for (--at; !tokens.isOpening(at) && !tokens.isOneOf(at, {";", "}"}); --at) {
        if (tokens.isOneOf(at, {"for", "while", "do"})) return true;
        if (tokens.isOneOf(at, {")", "]"})) at = tokens.partner(at);
    }
    return false;
}

}  // namespace

void addPrintPlace(Tokens& tokens, size_t call, size_t body) {
    size_t loop = call;
    while (loop > body && !isInLoopStatement(tokens, loop)) loop = tokens.enclosing(loop);
    const size_t end = tokens.isOpening(loop) ? tokens.partner(loop) : loop;
    tokens.insertAfter(call + 1, "{" + std::to_string(call) + "," + std::to_string(loop) + "," +
                                     std::to_string(end) + "},");
}

}  // namespace primer::emulator
