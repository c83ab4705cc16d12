// Estimates the registers that nvcc would give a thread.
#include <bitset>

#include "model/lasting.hpp"
#include "ptx/program.hpp"
#include "timing/estimate.hpp"

namespace primer::emulator {
namespace {

constexpr double kSpareRegisters = 8;  // for nvcc's own use
constexpr double kMostRegisters = 255;

// The most 32-bit values that are still needed at any one instruction. A GPU keeps predicates
// apart from its registers, and needs only 32 bits for an address in shared memory.
size_t mostLiveValuesIn(const ptx::Function& function) {
    const std::vector<ptx::Instruction>& code = function.instructions;
    std::vector<std::bitset<1024>> liveBefore(code.size() + 1);
    size_t most = 0;
    for (int round = 0; round < 3; ++round) {  // each carries the values round one more loop
        for (size_t at = code.size(); at-- > 0;) {
            const ptx::Instruction& each = code[at];
            auto& live = liveBefore[at];
            if (each.targets.empty() && each.flow < ptx::Flow::Return) live = liveBefore[at + 1];
            for (const ptx::Instruction* next : each.targets)
                live |= liveBefore[next - code.data()];
            for (size_t i = 0; i < each.operands.size(); ++i) {
                const ptx::Operand& operand = each.operands[i];
                const bool isRead = i >= each.destinations;
                const bool isPredicate = each.flow == ptx::Flow::Branch ||
                                         each.opcode->has("pred") ||
                                         (each.opcode->name == "selp" && i == 3);
                if (!operand.isRegister() || (isRead && isPredicate)) continue;
                const size_t word = operand.place / sizeof(PerLane<uint32_t>);
                live[word % live.size()] = isRead;
                if (operand.isWide && !(isRead && each.opcode->has("shared")))
                    live[(word + 1) % live.size()] = isRead;
            }
            most = std::max(most, live.count());
        }
    }
    return most;
}

}  // namespace

ThreadSize threadSizeOf(const Kernel& kernel) {
    const auto [known, isNew] = lasting<std::map<const Kernel*, ThreadSize>>().try_emplace(&kernel);
    if (!isNew) return known->second;
    size_t values = 0;
    for (const auto& [address, function] : kernel.program->functions)
        values = std::max(values, mostLiveValuesIn(function));
    return known->second = {std::min(kSpareRegisters + static_cast<double>(values), kMostRegisters),
                            static_cast<double>(kernel.program->kernel->variableBytes)};
}

}  // namespace primer::emulator
