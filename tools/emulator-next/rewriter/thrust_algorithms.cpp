#include "rewriter/thrust_algorithms.hpp"

#include <string>

namespace primer::emulator {
namespace {

// These also run between the host and the device.
bool mayReadHostMemory(std::string_view algorithm) {
    return algorithm.find("copy") != std::string_view::npos || algorithm == "equal" ||
           algorithm == "mismatch";
}

// Whether the parameters from `at` on are like `Iterator first, Iterator last`.
bool startsWithRange(const Tokens& tokens, size_t at) {
    return tokens.isOneOf(at + 1, {"first", "first1", "keys_first"}) &&
           tokens[at + 3] == tokens[at] && tokens.isOneOf(at + 4, {"last", "last1", "keys_last"});
}

}  // namespace

void markThrustAlgorithm(Tokens& tokens, size_t at) {
    if (tokens[at] != "execution_policy_base" || !tokens.isInSystemHeader(at) ||
        tokens[at + 4] != "&" || tokens[at + 5] != "exec" || tokens[at + 6] != ",")
        return;
    const size_t parameters = tokens.enclosing(at);
    if (tokens[parameters] != "(") return;
    const size_t body = tokens.partner(parameters) + 1;
    if (tokens[body] != "{") return;

    const std::string algorithm(tokens[parameters - 1]);
    std::string arguments = "exec, {\"thrust::" + algorithm + "\", __PRETTY_FUNCTION__}";
    const size_t next = at + 7;
    if (startsWithRange(tokens, next) && !mayReadHostMemory(algorithm))
        arguments += ", " + std::string(tokens[next + 1]) + ", " + std::string(tokens[next + 4]);
    tokens.insertAfter(body,
                       " const ::primer::emulator::ThrustScope primerScope(" + arguments + ");");
}

}  // namespace primer::emulator
