// Instructions that rightly read what has no value. Each answer is worked out once.
#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "checker/checks.hpp"
#include "ptx/program.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {
namespace {

bool isOnlyStored(const ptx::Operand& value, const ptx::Function& function) {
    const auto isValue = [&](const ptx::Operand& other) { return other.place == value.place; };
    return std::none_of(
        function.instructions.begin(), function.instructions.end(), [&](const auto& each) {
            // A store's first operand is its address.
            const bool stores = each.opcode->name == "st" && !each.opcode->has("param");
            const auto first = each.operands.begin() + each.destinations;
            return std::any_of(first, stores ? first + 1 : each.operands.end(), isValue);
        });
}

bool copiesStruct(const ptx::Instruction& load, const ptx::Function& function) {
    if (load.opcode->name != "ld") return false;
    const auto loadsOtherPart = [&](const ptx::Instruction& other) {
        return other.opcode->name == "ld" && other.site->line == load.site->line &&
               other.operands[other.destinations].place == load.operands[load.destinations].place &&
               other.offset < load.offset;
    };
    return std::any_of(function.instructions.begin(), function.instructions.end(),
                       loadsOtherPart) &&
           std::all_of(load.operands.begin(), load.operands.begin() + load.destinations,
                       [&](const ptx::Operand& value) { return isOnlyStored(value, function); });
}

}  // namespace

// In a tile that is only partly full, CUB and Thrust move and shuffle every item, and then drop
// those past the end.
bool isInCub(Site site) {
    static auto& known = *new std::unordered_map<Site, bool>;
    const auto [answer, isNew] = known.try_emplace(site);
    for (const DeviceLine* line = isNew ? deviceLineAt(site) : nullptr; line != nullptr;
         line = line->inlinedAt) {
        if (line->line != 0 && isProgramsOwn(line->file)) break;
        for (const char* folder : {"/cub/", "/thrust/system/"})
            answer->second = answer->second || std::strstr(line->file, folder) != nullptr;
    }
    return answer->second;
}

// A load that is one of several that only move a struct may be moving its padding.
bool isPartOfStructCopy(Site load, const Kernel& kernel) {
    static auto& known = *new std::unordered_map<Site, bool>;
    const auto [answer, isNew] = known.try_emplace(load);
    if (!isNew) return answer->second;
    for (const auto& [address, function] : kernel.program->functions) {
        for (const ptx::Instruction& instruction : function.instructions) {
            if (instruction.site == load) answer->second = copiesStruct(instruction, function);
        }
    }
    return answer->second;
}

}  // namespace primer::emulator
