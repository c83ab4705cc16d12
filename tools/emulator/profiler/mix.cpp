#include "profiler/profile.hpp"
#include "timing/prices.hpp"

namespace primer::emulator {

Place placeOf(Site site) {
    const SourceLine place = sourceLines({site}).front();
    return {place.file.empty() ? SourceLine{"(a library)"} : place, inlinedCallersOf(site)};
}

void Mix::Slots::add(Site site, double more) {
    total += more;
    byPlace[placeOf(site)] += more;
}

Place Mix::Slots::worstPlace() const {
    // Code that the compiler made up, as to clear an array, has no line.
    const auto isLess = [](const auto& a, const auto& b) {
        return std::pair(a.first.line > 0, a.second) < std::pair(b.first.line > 0, b.second);
    };
    return std::max_element(byPlace.begin(), byPlace.end(), isLess)->first;
}

Mix::Mix(const KernelCounts& kernel) {
    using ptx::Cost;
    // In the order of Cost.
    constexpr std::array kKinds{"",           "integer", "half",   "float",   "double",  "special",
                                "conversion", "tensor",  "memory", "shuffle", "barrier", "control"};
    static_assert(kKinds.size() == static_cast<size_t>(Cost::Control) + 1);
    for (const auto& [instruction, runs] : kernel.instructions) {
        const Price& price = priceOf(*instruction);
        const bool isJump = instruction->flow == ptx::Flow::Branch && instruction->operands.empty();
        if (instruction->cost == Cost::Free || price.slots == 0 || isJump) continue;
        const double own = price.slots * static_cast<double>(runs.count);
        warpInstructions[kKinds[static_cast<size_t>(instruction->cost)]] += own;
        slots += own;
        if (price.role == Price::Role::Local) local.add(instruction->site, own);
        if (instruction->cost > Cost::Convert) continue;

        const double lanes = ratio(runs.lanes, runs.count);
        arithmetic += own;
        arithmeticLanes += own * lanes;
        if (lanes <= kLanes / 2.0) idle.add(instruction->site, own * (1 - lanes / kLanes));
        const ptx::Opcode& opcode = *instruction->opcode;
        if (opcode.has("f64")) doubles.add(instruction->site, own);
        if (opcode.name == "cvt" && opcode.has("f64") && opcode.has("f32"))
            (opcode.types[0].isWide() ? widenings : narrowings) += runs.count;
    }
}

}  // namespace primer::emulator
