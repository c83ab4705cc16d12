#include "ptx/passes.hpp"

#include <algorithm>

namespace primer::emulator::ptx {
namespace {

// Arithmetic on floats stays where it is, because the checker may warn of its result.
bool dependsOnlyOnOperands(const Opcode& opcode) {
    const auto isOneOf = [&](std::initializer_list<const char*> names) {
        return std::any_of(names.begin(), names.end(),
                           [&](const char* name) { return opcode.name == name; });
    };
    if (isOneOf({"mov", "cvta", "%ntid", "%nctaid", "%arguments"})) return true;
    if (opcode.name == "ld") return opcode.has("param");
    return isOneOf({"cvt", "add", "sub", "mul", "mad", "shl", "shr", "and", "or", "setp"}) &&
           std::none_of(opcode.types.begin(), opcode.types.end(),
                        [](const Type& type) { return type.isFloat(); });
}

}  // namespace

void hoistUniformValues(std::vector<BasicBlock>& blocks, size_t registerCount, Program& program) {
    std::vector<unsigned> writes(registerCount);
    for (const BasicBlock& block : blocks) {
        for (const Instruction& instruction : block.instructions) {
            for (size_t i = 0; i < instruction.destinations; ++i)
                ++writes[instruction.operands[i].place];
        }
    }
    std::vector<uintptr_t> constants(registerCount);
    const auto useConstants = [&](Instruction& instruction) {
        for (Operand& operand : instruction.operands) {
            if (operand.isRegister() && constants[operand.place] != 0)
                operand.place = constants[operand.place];
        }
    };
    const auto hoist = [&](Instruction& instruction) {
        useConstants(instruction);
        std::vector<Operand>& operands = instruction.operands;
        const auto sources = operands.begin() + instruction.destinations;
        if (!std::all_of(operands.begin(), sources,
                         [&](const Operand& each) { return writes[each.place] == 1; }) ||
            std::any_of(sources, operands.end(),
                        [](const Operand& each) { return each.isRegister(); }) ||
            !dependsOnlyOnOperands(*instruction.opcode))
            return false;
        for (auto each = operands.begin(); each != sources; ++each)
            constants[each->place] = program.newConstant().place;
        useConstants(instruction);
        program.prologue.push_back(instruction);
        return true;
    };
    for (BasicBlock& block : blocks) {
        std::vector<Instruction> kept;
        for (Instruction& instruction : block.instructions) {
            if (!hoist(instruction)) kept.push_back(std::move(instruction));
        }
        block.instructions = std::move(kept);
    }
    // A loop may read a register before the instruction that writes it.
    for (BasicBlock& block : blocks)
        std::for_each(block.instructions.begin(), block.instructions.end(), useConstants);
}

}  // namespace primer::emulator::ptx
