// Picks out the few counts that are worth acting on, and says in words what they mean.
#include "profiler/profile.hpp"

namespace primer::emulator {
namespace {

// Good kernels waste a little too, at edges and in their last steps. That is not worth a finding.
constexpr double kLeastShareOfKernel = 0.2;
constexpr double kLeastSteps = 16;

struct Waste {
    uint64_t steps;  // 0 if the line does not clearly have this problem
    std::string text;
};

Waste uncoalescedAccess(Instruction instruction, const Tally& line, const Tally& loads) {
    // A short stride costs little if the next loads take the rest of each sector from the cache.
    const bool usesAll = ratio(loads.bytesNewToBlock, loads.sectorsNewToBlock * kSectorBytes) > 0.9;
    const uint64_t waste = line.scatteredSectors - (usesAll ? line.shortStrideSectors : 0);
    // A misaligned run of floats wastes 20% of its sectors, and a stride of two wastes 50%.
    return {
        ratio(waste, line.sectors) > 0.4 ? waste : 0,
        std::string("This ") + nameOf(instruction) + " is not coalesced. It touches " +
            decimalText(ratio(line.sectors, line.requests)) + " sectors per request, and uses " +
            percentText(ratio(line.usedBytes, line.sectors * kSectorBytes)) + " of their bytes."};
}

Waste bankConflicts(Instruction instruction, const Tally& line, const Tally& /*loads*/) {
    // The data chooses an atomic's bank, so a few conflicts are normal there.
    const double least = instruction == SharedAtomic ? 4 : 0.75;
    return {ratio(line.extraPasses, line.requests) >= least ? line.extraPasses : 0,
            std::string("This ") + nameOf(instruction) + " has " +
                decimalText(ratio(line.bankConflicts, line.requests)) +
                " bank conflicts per request. Lanes that want different words of one bank take "
                "turns."};
}

Waste divergence(Instruction /*instruction*/, const Tally& line, const Tally& /*loads*/) {
    const double lanes = ratio(line.lanes, line.requests);
    return {lanes <= kLanes / 2.0 ? line.idleLaneSteps / kLanes : 0,
            "The warps diverge here. On average, only " + decimalText(lanes) +
                " of their 32 lanes are active."};
}

Waste contendedAtomics(Instruction /*instruction*/, const Tally& line, const Tally& /*loads*/) {
    const double share = ratio(line.repeatedAtomics, line.lanes);
    // One atomic for each warp or block is the usual end of a good reduction.
    return {ratio(line.lanes, line.requests) >= 4 && share >= 0.25 ? line.repeatedAtomics : 0,
            "Atomics queue here. " + percentText(share) +
                " of them go to a global address that the same block has already updated."};
}

Waste repeatedLoads(Instruction /*instruction*/, const Tally& line, const Tally& loads) {
    const double times = ratio(loads.loadedBytes, loads.bytesNewToBlock);
    // The cache serves a few passes, or a small stencil, well enough.
    const bool isOften = times >= 8 && ratio(loads.reloadedSectors, loads.sectors) > 0.75;
    return {isOften ? line.reloadedSectors : 0,
            "The threads of a block load the same data from global memory again and again, " +
                decimalText(times, 0) + " times on average."};
}

// One cause of waste. It is judged over the whole kernel, and reported at its worst line.
struct Rule {
    const char* id;
    Waste (*wasteAt)(Instruction instruction, const Tally& line, const Tally& loads);
    const char* lesson;  // a folder of samples/
    const char* fix;
};

constexpr Rule kSmallBlocks{"small-blocks", nullptr, "vectorAdd",
                            "launch a multiple of 32 threads per block, such as 256."};
constexpr Rule kRules[] = {
    {"uncoalesced-access", uncoalescedAccess, "transpose",
     "let neighbouring threads (in threadIdx.x) use neighbouring elements."},
    {"bank-conflicts", bankConflicts, "transpose",
     "pad each row of the array, or let neighbouring threads use neighbouring words."},
    {"divergence", divergence, "reduction",
     "give the work to neighbouring threads, so that each warp either works or skips it."},
    {"contended-atomics", contendedAtomics, "histogram",
     "combine the block's values in shared memory first, and add each total in once."},
    {"repeated-loads", repeatedLoads, "matrixMul",
     "load the data once into shared memory or registers, and reuse it from there."}};

}  // namespace

void addFindings(const std::string& name, const KernelCounts& kernel, const Lines& lines,
                 Findings& findings) {
    const uint64_t steps = sumOf(lines).steps;
    const auto add = [&](const Rule& rule, double waste, const SourceLine& place,
                         const std::string& text) {
        if (waste < kLeastSteps || ratio(waste, steps) < kLeastShareOfKernel) return;
        findings.emplace(waste, Json{{"id", rule.id},
                                     {"kernel", name},
                                     {"file", place.file},
                                     {"line", place.line},
                                     {"text", text},
                                     {"fix", rule.fix},
                                     {"lesson", std::string("samples/") + rule.lesson}});
    };
    // One small block is a fair way to do a small job.
    if (kernel.threadsPerBlock <= kLanes / 2 && kernel.blocks > 1) {
        const uint64_t idle = kLanes - kernel.threadsPerBlock;
        add(kSmallBlocks, ratio(steps * idle, kLanes), placeOf(kernel.launchedAt),
            "Each block has only " + countText(kernel.threadsPerBlock, "thread") + ", so " +
                std::to_string(idle) + " of its warp's 32 lanes are always idle.");
    }
    const Tally loads = sumOf(lines, GlobalLoad);
    for (const Rule& rule : kRules) {
        double total = 0;
        Waste worst{};
        SourceLine place;
        for (const auto& [key, line] : lines) {
            const Waste waste = rule.wasteAt(key.second, line, loads);
            total += waste.steps;
            if (waste.steps > worst.steps) std::tie(worst, place) = std::tie(waste, key.first);
        }
        add(rule, total, place, worst.text);
    }
}

}  // namespace primer::emulator
