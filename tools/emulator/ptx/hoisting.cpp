#include "ptx/passes.hpp"

#include <algorithm>

namespace primer::emulator::ptx {
namespace {

// Arithmetic on floats stays where it is, because the checker may warn of its result.
bool dependsOnlyOnOperands(const Opcode& opcode) {
    if (opcode.isOneOf({"mov", "cvta", "%ntid", "%nctaid", "%arguments"})) return true;
    if (opcode.name == "ld") return opcode.has("param");
    return opcode.isOneOf({"cvt", "add", "sub", "mul", "mad", "shl", "shr", "and", "or", "setp"}) &&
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

void foldArrayStarts(std::vector<BasicBlock>& blocks, size_t registerCount) {
    std::vector<bool> isRead(registerCount);
    for (BasicBlock& block : blocks) {
        std::vector<const Operand*> sums;  // the operands of those that still hold
        for (Instruction& instruction : block.instructions) {
            const Opcode& opcode = *instruction.opcode;
            Operand* const operands = instruction.operands.data();
            Operand* const sources = operands + instruction.destinations;
            const bool isAccess = (opcode.name == "ld" || opcode.name == "st") &&
                                  (opcode.has("global") || opcode.has("shared"));
            const auto sum = std::find_if(sums.begin(), sums.end(), [&](const Operand* each) {
                return isAccess && each[0].place == sources->place;
            });
            if (sum != sums.end()) {
                instruction.arrayStart = reinterpret_cast<const int64_t*>((*sum)[1].in(nullptr));
                *sources = (*sum)[2];
            }
            for (size_t i = 0; i < instruction.operands.size(); ++i) {
                const uintptr_t place = operands[i].place;
                const auto isStale = [&](const Operand* each) {
                    return each[0].place == place || each[2].place == place;
                };
                if (i < instruction.destinations) {
                    sums.erase(std::remove_if(sums.begin(), sums.end(), isStale), sums.end());
                } else if (operands[i].isRegister()) {
                    isRead[place] = true;
                }
            }
            if (opcode.text == "add.s64" && !operands[1].isRegister() &&
                operands[2].place != operands[0].place)
                sums.push_back(operands);
        }
    }
    const auto isUnused = [&](const Instruction& each) {
        return each.opcode->text == "add.s64" && !isRead[each.operands[0].place];
    };
    for (BasicBlock& block : blocks) {
        std::vector<Instruction>& all = block.instructions;
        all.erase(std::remove_if(all.begin(), all.end(), isUnused), all.end());
    }
}

}  // namespace primer::emulator::ptx
