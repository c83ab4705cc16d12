#include "rewriter/variables.hpp"

namespace primer::emulator {
namespace {

// Static, so that lambdas need not capture it. Thread-local, so that the checker lets kernels read
// it.
std::string referenceTo(const std::string& name, const std::string& object) {
    return " __attribute__((unused)) static thread_local auto& " + name + " = " + object + ";";
}

void eraseStorageClass(Tokens& tokens, const Declaration& declaration) {
    for (const size_t at : declaration.specifiers) {
        if (tokens[at] == "static" || tokens[at] == "extern" || tokens[at] == "inline")
            tokens.erase(at, at);
    }
}

}  // namespace

void rewriteSharedVariables(Tokens& tokens, const Declaration& declaration,
                            std::string& bytesSoFar) {
    eraseStorageClass(tokens, declaration);
    for (size_t at = declaration.first; at < declaration.last; at = tokens.skip(at)) {
        if (tokens[at] == "=")
            tokens.fail(at, "a __shared__ variable cannot have an initial value");
        // A typedef cannot take an alignment, and emulated memory is aligned for any type.
        if (startsAttribute(tokens, at) && tokens[at] != "decltype")
            tokens.erase(at, tokens.partner(at + 1));
    }
    tokens.insertBefore(declaration.first, "typedef ");
    for (const size_t at : declaration.names) {
        const std::string name(tokens[at]);
        const std::string type = name + "_shared_type";
        std::string memory = "dynamicSharedMemory()";
        if (!declaration.has(tokens, "extern")) {
            memory = "sharedVariable(\"" + name + "\", sizeof(" + type + "))";
            bytesSoFar += "sizeof(" + type + ") + ";
            tokens.insertAfter(declaration.last,
                               " static_assert(" + bytesSoFar +
                                   "0 <= ::primer::emulator::kMaxStaticSharedBytes,"
                                   " \"a block has at most 48 KiB of static shared memory\");");
        }
        tokens.replace(at, type);
        tokens.insertAfter(
            declaration.last,
            referenceTo(name, "*static_cast<" + type + "*>(::primer::emulator::" + memory + ")"));
    }
}

void rewriteDeviceVariables(Tokens& tokens, const Declaration& declaration) {
    const auto has = [&](std::string_view word) { return declaration.has(tokens, word); };
    // Constants stay as they are, so that they can still size an array. Kernels may read them.
    const bool isArray = tokens[declaration.names.front() + 1] == "[";
    if (has("constexpr") || (has("const") && !has("*") && !isArray)) return;
    if (has("extern") || has("template")) {
        tokens.fail(declaration.first,
                    "the emulator does not support extern or template device variables");
    }

    const std::string space = has("__constant__")  ? "Constant"
                              : has("__managed__") ? "Managed"
                                                   : "Device";
    eraseStorageClass(tokens, declaration);
    tokens.insertBefore(declaration.first, "static ");
    for (const size_t at : declaration.names) {
        const std::string name(tokens[at]);
        tokens.replace(at, name + "_initial_value");
        tokens.insertAfter(
            declaration.last,
            referenceTo(name, "::primer::emulator::deviceVariable<::primer::emulator::Space::" +
                                  space + ">(\"" + name + "\", " + name + "_initial_value)"));
    }
}

}  // namespace primer::emulator
