#include "rewriter/thrust_algorithms.hpp"

namespace primer::emulator {

void markThrustAlgorithm(Tokens& tokens, size_t at) {
    if (tokens[at] != "execution_policy_base" || !tokens.isInSystemHeader(at) ||
        tokens[at + 4] != "&" || tokens[at + 5] != "exec" || tokens[at + 6] != ",")
        return;
    const size_t parameters = tokens.enclosing(at);
    if (tokens[parameters] != "(") return;
    const size_t body = tokens.partner(parameters) + 1;
    if (tokens[body] != "{") return;
    tokens.insertAfter(body, " const ::primer::emulator::ThrustScope primerScope(exec, \"thrust::" +
                                 std::string(tokens[parameters - 1]) + "\");");
}

}  // namespace primer::emulator
