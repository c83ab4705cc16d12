#include "native/samples.hpp"

#include <algorithm>

#include "engine/locate.hpp"

namespace primer::emulator::native {
namespace {

// How many of the first operands may be parts of addresses. Data can be regular by chance.
size_t indexOperands(const ptx::Instruction& instruction) {
    const ptx::Opcode& opcode = *instruction.opcode;
    if (opcode.name == "ld" || opcode.name == "st") return instruction.destinations + 1;
    const bool hasFloats = std::any_of(opcode.types.begin(), opcode.types.end(),
                                       [](const ptx::Type& type) { return type.isFloat(); });
    const bool isIndexing =
        opcode.isOneOf({"add", "sub", "mul", "mad", "div", "rem", "shl", "cvt", "cvta", "setp"});
    return isIndexing && !hasFloats ? instruction.operands.size() : 0;
}

}  // namespace

void Shape::add(const Step& step, size_t operand) {
    const Lanes common = known == 0 ? step.lanes : known & step.lanes;
    if (!isSteady || common == 0) return;
    const bool isWide = step.instruction->operands[operand].isWide;
    const uint64_t base = step.bits(operand, firstLane(common)) - offsets[firstLane(common)];
    forEachLane(step.lanes, [&](unsigned lane) {
        const auto offset = static_cast<int64_t>(step.bits(operand, lane) - base);
        if (!hasLane(known, lane)) offsets[lane] = isWide ? offset : static_cast<int32_t>(offset);
        isSteady = isSteady && offsets[lane] == (isWide ? offset : static_cast<int32_t>(offset));
    });
    known |= step.lanes;
    const auto moved = static_cast<int64_t>(base - std::exchange(lastBase, base));
    if (moved == std::exchange(lastStep, moved)) stride = moved;
    // Native code has no window for these.
    if (isWide && step.instruction->cost == ptx::Cost::Memory)
        isSteady = isSteady && !isInLocalWindow(base) && !isInArguments(step, base, 1);
}

void Sample::add(const Step& step, const ptx::Instruction* waiting) {
    const ptx::Instruction& instruction = *step.instruction;
    if (count++ == 0) shapes.resize(indexOperands(instruction));
    everActive |= step.lanes;
    alwaysActive &= step.lanes;
    for (size_t i = instruction.destinations; i < shapes.size(); ++i) shapes[i].add(step, i);
    if (instruction.targets.empty() || instruction.targets.size() > 2) return;
    const Lanes taken =
        instruction.targets.size() == 1 ? 0 : lanesWhere(step.values(0)) & step.lanes;
    const size_t target = taken == 0 ? 0 : 1;
    if (taken == target * step.lanes && instruction.targets[target] < waiting)
        ++wentTogetherTo[target];
}

}  // namespace primer::emulator::native
