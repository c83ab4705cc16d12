#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

// Inline PTX may say so itself, and LLVM 19 prints an atomic load as a volatile one.
bool mayPrintAsVolatile(const Instruction& instruction) {
    if (instruction.operands.empty()) return false;
    const std::string& first = instruction.operands[0];
    if (instruction.isAccess())
        return startsWith(first, "volatile ") || startsWith(first, "atomic ");
    if (startsWith(instruction.callee(), "@llvm.mem")) return contains(first, "i1 true)");
    return contains(first, ".volatile");
}

}  // namespace

std::set<unsigned> keepEveryAccess(Module& module) {
    std::set<unsigned> volatileAlready;
    for (Function& function : module.functions) {
        const Definitions definitions(function);
        for (Instruction& instruction : function.body) {
            if (!mayPrintAsVolatile(instruction)) {
                if (instruction.isAccess() && !definitions.isLocal(instruction.address()))
                    instruction.operands[0].insert(0, "volatile ");
            } else if (instruction.location != 0) {
                // It needs a location of its own, because all that a macro expands to shares one.
                const std::string& node = module.nodes.at(instruction.location);
                instruction.location = module.nodes.rbegin()->first + 1;
                module.nodes[instruction.location] = node;
                volatileAlready.insert(instruction.location);
            }
        }
    }
    return volatileAlready;
}

std::string withOwnVolatileOnly(const std::string& ptx, const std::set<unsigned>& locations) {
    std::string result;
    bool isVolatile = false;
    for (std::string& line : linesOf(ptx)) {
        if (startsWith(line, "\t.loc\t")) {
            const unsigned long number = std::stoul(between(line, " ", " "));
            isVolatile = locations.count(static_cast<unsigned>(number)) > 0;
        } else if (!isVolatile) {
            replaceFirst(line, "\tld.volatile.", "\tld.");
            replaceFirst(line, "\tst.volatile.", "\tst.");
        }
        result += line + '\n';
    }
    return result;
}

}  // namespace primer::emulator::ir
