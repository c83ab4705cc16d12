#include "rewriter/variables.hpp"

#include "rewriter/kernels.hpp"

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

bool isMentionedIn(const Tokens& tokens, std::string_view name, size_t first, size_t last) {
    for (size_t at = first; at < last; ++at) {
        if (tokens[at] == name) return true;
    }
    return false;
}

}  // namespace

void SharedVariables::rewrite(const Declaration& declaration,
                              const std::optional<Declaration>& function) {
    eraseStorageClass(tokens_, declaration);
    for (size_t at = declaration.first; at < declaration.last; at = tokens_.skip(at)) {
        if (tokens_[at] == "=")
            tokens_.fail(at, "a __shared__ variable cannot have an initial value");
        // A typedef cannot take an alignment, and emulated memory is aligned for any type.
        if (startsAttribute(tokens_, at) && tokens_[at] != "decltype")
            tokens_.erase(at, tokens_.partner(at + 1));
    }
    tokens_.insertBefore(declaration.first, "typedef ");
    for (const size_t at : declaration.names) {
        const std::string name(tokens_[at]);
        const std::string type = name + "_shared_type";
        std::string memory = "dynamicSharedMemory()";
        if (!declaration.has(tokens_, "extern")) {
            memory = "sharedMemoryOf(" + name + "_shared_variable)";
            tokens_.insertAfter(declaration.last,
                                countTowardsLimit(at, type, function) +
                                    " static const ::primer::emulator::SharedVariable " + name +
                                    "_shared_variable{\"" + name + "\", sizeof(" + type + ")};");
        }
        tokens_.replace(at, type);
        tokens_.insertAfter(
            declaration.last,
            referenceTo(name, "*static_cast<" + type + "*>(::primer::emulator::" + memory + ")"));
    }
}

// A variable in an inner scope counts alone, since nvcc may drop its branch. The checker adds up
// those that a launch really uses.
std::string SharedVariables::countTowardsLimit(size_t name, const std::string& type,
                                               const std::optional<Declaration>& function) {
    const std::string bytes = "sizeof(" + type + ")";
    const bool isAtTop = function && tokens_.enclosing(name) == function->body;
    if (isAtTop) bytesSoFar_ += " + " + bytes;
    std::string code = " static_assert(" + (isAtTop ? bytesSoFar_ : bytes) +
                       " <= ::primer::emulator::kMaxStaticSharedBytes,"
                       " \"a block has at most 48 KiB of static shared memory\");";
    if (isAtTop && function->has(tokens_, "__global__") &&
        isMentionedIn(tokens_, tokens_[name], name + 1, function->last)) {
        code += " (void)&::primer::emulator::StaticShared<" + kKernelTag + ", " +
                std::to_string(name - function->first) + ", " + bytes + ">::counted;";
    }
    return code;
}

void DeviceVariables::rewrite(const Declaration& declaration, bool isInFunction) {
    const auto has = [&](std::string_view word) { return declaration.has(tokens_, word); };
    const std::string space =
        std::string("::primer::emulator::Space::") + (has("__constant__")  ? "Constant"
                                                      : has("__managed__") ? "Managed"
                                                                           : "Device");
    // Constants stay as they are, so that they can still size an array. Kernels may read them, and
    // cudaMemcpyFromSymbol finds a copy.
    const bool isArray = tokens_[declaration.names.front() + 1] == "[";
    if (has("constexpr") || (has("const") && !has("*") && !isArray)) {
        if (isInFunction || has("extern") || has("template")) return;
        for (const size_t at : declaration.names) {
            const std::string name(tokens_[at]);
            tokens_.insertAfter(declaration.last,
                                " __attribute__((unused)) static const void* const " + name +
                                    "_on_device = ::primer::emulator::placeVariable(\"" + name +
                                    "\", " + space + ", &" + name + ", sizeof(" + name + "));");
        }
        return;
    }
    if (has("template"))
        tokens_.fail(declaration.first, "the emulator does not support template device variables");

    const bool isSetLate = !isInFunction && mentionsVariable(declaration);
    // Files that share a variable share its host side, and so get references to the same memory.
    const bool isShared =
        !isInFunction && (isRelocatable_ || has("extern") ||
                          declaredExtern_.count(tokens_[declaration.names.front()]) > 0);
    if (!isShared) {
        eraseStorageClass(tokens_, declaration);
        tokens_.insertBefore(declaration.first, "static ");
    }
    for (const size_t at : declaration.names) {
        const std::string name(tokens_[at]);
        const std::string onHost = name + "_initial_value";
        tokens_.replace(at, onHost);
        std::string code;
        if (isInFunction || declaredExtern_.count(tokens_[at]) == 0)
            code = referenceTo(name, "::primer::emulator::deviceVariable<" + space + ">(\"" + name +
                                         "\", " + onHost + ")");
        if (has("extern")) declaredExtern_.insert(tokens_[at]);
        if (isSetLate) {
            code += " __attribute__((unused)) static const bool " + name +
                    "_is_set = ::primer::emulator::copyFirstValue(&" + onHost + ");";
        }
        tokens_.insertAfter(declaration.last, code);
        if (!isInFunction) known_[tokens_[at]] = {tokens_[at + 1] == "[", has("__managed__")};
    }
}

bool DeviceVariables::mentionsVariable(const Declaration& declaration) const {
    for (size_t at = declaration.names.front() + 1; at < declaration.last; ++at) {
        if (known_.count(tokens_[at]) > 0) return true;
    }
    return false;
}

void DeviceVariables::useHostSidesIn(size_t open) {
    if (known_.empty() || tokens_.isInEmulatorHeader(open)) return;
    const size_t close = tokens_.partner(open);
    for (size_t at = open + 1; at < close; ++at) {
        if (tokens_[at] == "{") at = tokens_.partner(at);  // a lambda's body may be device code
        const auto variable = known_.find(tokens_[at]);
        if (variable == known_.end() || variable->second.isManaged || tokens_.isQualified(at) ||
            tokens_.isOneOf(at + 1, {"(", "::"}) || tokens_.enclosing(at) != open)
            continue;
        const bool givesAddress =
            tokens_[at - 1] == "&" || (variable->second.isArray && tokens_[at + 1] != "[");
        if (givesAddress)
            tokens_.replace(at, "::primer::emulator::hostSide(" + std::string(tokens_[at]) + ")");
    }
}

}  // namespace primer::emulator
