#include "rewriter/kernels.hpp"

namespace primer::emulator {
namespace {

std::string launchBoundsOf(const Tokens& tokens, const Declaration& kernel) {
    std::string bounds = "()";
    for (const size_t at : kernel.specifiers) {
        if (tokens[at] == "__launch_bounds__") bounds = tokens.text(at + 1, tokens.partner(at + 1));
    }
    return "::primer::emulator::launchBounds" + bounds;
}

// The body's own parameter takes the name. A later parameter's type may mention it.
std::string renameParameter(Tokens& tokens, size_t name, size_t close) {
    std::string renamed = std::string(tokens[name]) + "_argument";
    tokens.replace(name, renamed);
    for (size_t at = name + 1; at < close; ++at) {
        if (tokens[at] == tokens[name] && !tokens.isQualified(at) &&
            tokens.isOneOf(tokens.enclosing(at) - 1, {"decltype", "sizeof"})) {
            tokens.replace(at, renamed);
        }
    }
    return renamed;
}

// In the body, these would name the lambda. Returns a declaration that the new names need.
std::string keepFunctionNames(Tokens& tokens, const Declaration& kernel, size_t body) {
    std::string declaration;
    for (size_t at = body; at < kernel.last; ++at) {
        if (tokens.isOneOf(at, {"__func__", "__FUNCTION__"}))
            tokens.replace(at, '"' + std::string(tokens[kernel.names.front()]) + '"');
        if (tokens[at] != "__PRETTY_FUNCTION__") continue;
        tokens.replace(at, "primer_kernel_signature");
        declaration =
            " static constexpr const char* primer_kernel_signature = __PRETTY_FUNCTION__;";
    }
    return declaration;
}

}  // namespace

void wrapKernel(Tokens& tokens, const Declaration& kernel, bool check) {
    const size_t open = kernel.parameters.value_or(0);
    const size_t body = kernel.body.value_or(0);
    std::string types;
    std::string parameters;
    std::string arguments;
    for (const NamedParameter& parameter : namedParameters(tokens, open)) {
        const std::string argument = renameParameter(tokens, parameter.name, tokens.partner(open));
        const std::string dots = parameter.isPack ? "..." : "";
        types += ", decltype(" + argument + ")" + dots;
        parameters += (parameters.empty() ? "" : ", ") +
                      ("::primer::emulator::Parameter<decltype(" + argument + ")>" + dots + " ") +
                      std::string(tokens[parameter.name]);
        arguments += ", " + argument + dots;
    }
    tokens.insertAfter(body, keepFunctionNames(tokens, kernel, body) + " struct " + kKernelTag +
                                 "; ::primer::emulator::runKernel<" + kKernelTag + types +
                                 ">(__func__, " + launchBoundsOf(tokens, kernel) + ", [](" +
                                 parameters + ") -> void {");
    if (check) {
        tokens.insertAfter(body, " ::primer::emulator::KernelScope primer_kernel_scope;");
        tokens.insertBefore(kernel.last, "::primer::emulator::reachEndOfKernel(); ");
    }
    tokens.insertBefore(kernel.last, "}" + arguments + "); ");
}

}  // namespace primer::emulator
