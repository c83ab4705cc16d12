#include <algorithm>

#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

// An inline function or a template: each file that uses it has a copy.
bool isCopiedToEachFile(const Function& function) {
    return startsWith(function.header, "define linkonce_odr ") ||
           startsWith(function.header, "define internal ");
}

std::set<std::string> reachableFunctions(const Module& module, bool relocatable) {
    std::map<std::string, const Function*> unvisited;
    Words pending;
    for (const std::string& line : module.globals) {
        if (line[0] == '@') pending = std::move(pending) + namesIn(line, '@');
    }
    for (const Function& function : module.functions) {
        unvisited[function.name] = &function;
        if (function.isKernel || (relocatable && !isCopiedToEachFile(function)))
            pending.push_back(function.name);
    }
    std::set<std::string> reached;
    while (!pending.empty()) {
        const auto found = unvisited.extract(pending.back());
        pending.pop_back();
        if (found.empty()) continue;
        reached.insert(found.key());
        for (const Instruction& instruction : found.mapped()->body) {
            for (const std::string& operand : instruction.operands)
                pending = std::move(pending) + namesIn(operand, '@');
        }
    }
    return reached;
}

}  // namespace

void dropUnreachableFunctions(Module& module, bool relocatable) {
    const std::set<std::string> reached = reachableFunctions(module, relocatable);
    std::vector<Function>& functions = module.functions;
    const auto isUnreached = [&](const Function& each) { return reached.count(each.name) == 0; };
    functions.erase(std::remove_if(functions.begin(), functions.end(), isUnreached),
                    functions.end());
    // LLVM deletes an internal function once it has inlined every call of it.
    for (Function& function : functions) {
        if (!function.isKernel && !relocatable)
            replaceFirst(function.header, "define dso_local ", "define internal ");
    }
}

void inlineEverything(Module& module) {
    std::set<std::string> refusing;
    for (const std::string& line : module.globals) {
        if (startsWith(line, "attributes ") && contains(line, " noinline "))
            refusing.insert(between(line, "#", " "));
    }
    for (Function& function : module.functions) {
        if (!function.isKernel && refusing.count(between(function.header, " #", " ")) == 0)
            replaceFirst(function.header, " #", " alwaysinline #");
    }
}

}  // namespace primer::emulator::ir
