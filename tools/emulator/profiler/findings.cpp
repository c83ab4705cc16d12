#include "profiler/findings.hpp"

#include <algorithm>
#include <optional>

#include "profiler/wording.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kMostFindings = 3;

// Good kernels waste a little too, at edges and in their last steps. That is not worth a finding.
constexpr double kLeastShareOfKernel = 0.2;
constexpr double kLeastSteps = 16;

// One cause of waste. It is judged over the whole kernel, and reported at its worst line.
struct Rule {
    const char* id;
    const char* lesson;
    // 0 if the line does not clearly have this problem.
    double (*wasteAt)(Instruction instruction, const LineCounts& line, const KernelProfile& kernel);
    std::string (*describe)(Instruction instruction, const Tally& line,
                            const KernelProfile& kernel);
    const char* fix;
};

const Rule kUncoalescedAccess{
    "uncoalesced-access", "transpose",
    [](Instruction, const LineCounts& line, const KernelProfile& kernel) -> double {
        // A short stride costs little if the next loads take the rest of each sector from the
        // cache.
        const BlockLoads& loads = kernel.blockLoads;
        const bool usesAll = ratio(loads.distinctBytes, loads.distinctSectors * kSectorBytes) > 0.9;
        const Tally& tally = line.unmerged;
        const uint64_t waste = tally.scatteredSectors - (usesAll ? tally.shortStrideSectors : 0);
        // A misaligned run of floats wastes 20% of its sectors, and a stride of two wastes 50%.
        return ratio(waste, tally.sectors) > 0.4 ? waste : 0;
    },
    [](Instruction instruction, const Tally& line, const KernelProfile&) {
        return std::string("This ") + nameOf(instruction) + " is not coalesced. It touches " +
               decimalText(ratio(line.sectors, line.requests)) + " sectors per request, and uses " +
               percentText(ratio(line.usedBytes, line.sectors * kSectorBytes)) + " of their bytes.";
    },
    "let neighbouring threads (in threadIdx.x) use neighbouring elements."};

const Rule kBankConflicts{
    "bank-conflicts", "transpose",
    [](Instruction instruction, const LineCounts& line, const KernelProfile&) -> double {
        // The data chooses an atomic's bank, so a few conflicts are normal there.
        const double least = isAtomic(instruction) ? 4 : 0.75;
        const Tally& tally = line.unmerged;
        return ratio(tally.bankConflicts, tally.requests) >= least ? tally.bankConflicts : 0;
    },
    [](Instruction instruction, const Tally& line, const KernelProfile&) {
        return std::string("This ") + nameOf(instruction) + " has " +
               decimalText(ratio(line.bankConflicts, line.requests)) +
               " bank conflicts per request. Lanes that want different words of one bank take "
               "turns.";
    },
    "pad each row of the array, or let neighbouring threads use neighbouring words."};

const Rule kDivergence{
    "divergence", "reduction",
    [](Instruction, const LineCounts& line, const KernelProfile&) -> double {
        return ratio(line.all.lanes, line.all.requests) <= kLanes / 2.0 ? line.all.idleSteps : 0;
    },
    [](Instruction, const Tally& line, const KernelProfile&) {
        return "The warps diverge here. On average, only " +
               decimalText(ratio(line.lanes, line.requests)) + " of their 32 lanes are active.";
    },
    "give the work to neighbouring threads, so that each warp either works or skips it."};

const Rule kContendedAtomics{
    "contended-atomics", "histogram",
    [](Instruction, const LineCounts& line, const KernelProfile&) -> double {
        // One atomic for each warp or block is the usual end of a good reduction.
        const Tally& tally = line.all;
        if (ratio(tally.lanes, tally.requests) < 4) return 0;
        return ratio(tally.repeatedAtomics, tally.lanes) >= 0.25 ? tally.repeatedAtomics : 0;
    },
    [](Instruction, const Tally& line, const KernelProfile&) {
        return "Atomics queue here. " + percentText(ratio(line.repeatedAtomics, line.lanes)) +
               " of them go to a global address that the same block has already updated.";
    },
    "combine the block's values in shared memory first, and add each total in once."};

double timesLoaded(const BlockLoads& loads) {
    return ratio(loads.requestedBytes, loads.distinctBytes);
}

const Rule kRepeatedLoads{
    "repeated-loads", "matrixMul",
    [](Instruction, const LineCounts& line, const KernelProfile& kernel) -> double {
        // The cache serves a few passes, or a small stencil, well enough.
        const bool isOften = timesLoaded(kernel.blockLoads) >= 8;
        const Tally loads = kernel.counts.sum(Instruction::GlobalLoad);
        return isOften && ratio(loads.reloadedSectors, loads.sectors) > 0.75
                   ? line.all.reloadedSectors
                   : 0;
    },
    [](Instruction, const Tally&, const KernelProfile& kernel) {
        return "The threads of a block load the same data from global memory again and again, " +
               decimalText(timesLoaded(kernel.blockLoads), 0) + " times on average.";
    },
    "load the data once into shared memory or registers, and reuse it from there."};

uint64_t stepsOf(const Counts& counts) {
    return counts.sum([](Instruction) { return true; }).steps;
}

bool matters(double wastedSteps, const Counts& kernel) {
    return wastedSteps >= kLeastSteps && ratio(wastedSteps, stepsOf(kernel)) >= kLeastShareOfKernel;
}

std::optional<Finding> apply(const Rule& rule, const KernelProfile& kernel) {
    const Counts& counts = kernel.counts;
    double total = 0;
    double most = 0;
    auto worst = counts.lines.end();
    for (auto line = counts.lines.begin(); line != counts.lines.end(); ++line) {
        const double waste = rule.wasteAt(line->first.instruction, line->second, kernel);
        total += waste;
        if (waste <= most) continue;
        most = waste;
        worst = line;
    }
    if (!matters(total, counts)) return std::nullopt;
    return Finding{rule.id,     rule.lesson,
                   kernel.name, worst->first.place,
                   total,       rule.describe(worst->first.instruction, worst->second.all, kernel),
                   rule.fix};
}

std::optional<Finding> findSmallBlocks(const KernelProfile& kernel) {
    const uint64_t threads = volumeOf(kernel.largest.threads);
    const double waste = ratio(stepsOf(kernel.counts) * (kLanes - threads), kLanes);
    // One small block is a fair way to do a small job.
    if (threads > kLanes / 2 || volumeOf(kernel.largest.blocks) == 1 ||
        !matters(waste, kernel.counts))
        return std::nullopt;
    return Finding{"small-blocks",
                   "vectorAdd",
                   kernel.name,
                   kernel.launchedAt,
                   waste,
                   "Each block has only " + countText(threads, "thread") + ", so " +
                       std::to_string(kLanes - threads) +
                       " of its warp's 32 lanes are always idle.",
                   "launch a multiple of 32 threads per block, such as 256."};
}

}  // namespace

std::vector<Finding> largestFindings(const std::vector<KernelProfile>& kernels) {
    std::vector<Finding> findings;
    const auto keep = [&](const std::optional<Finding>& finding) {
        if (finding) findings.push_back(*finding);
    };
    for (const KernelProfile& kernel : kernels) {
        if (kernel.isLibrary) continue;  // the reader cannot change it
        keep(findSmallBlocks(kernel));
        for (const Rule* rule : {&kUncoalescedAccess, &kBankConflicts, &kDivergence,
                                 &kContendedAtomics, &kRepeatedLoads})
            keep(apply(*rule, kernel));
    }
    std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
        return a.wastedSteps > b.wastedSteps;
    });
    findings.resize(std::min(findings.size(), kMostFindings));
    return findings;
}

}  // namespace primer::emulator
