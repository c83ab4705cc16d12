#include <algorithm>

#include "profiler/printers.hpp"
#include "profiler/wording.hpp"

namespace primer::emulator {
namespace {

std::string padding(const std::string& text, size_t width) {
    return std::string(width - std::min(width, text.size()), ' ');
}

std::string labelled(const std::string& label, const std::string& text) {
    return "  " + label + padding(label, 16) + text + "\n";
}

std::string headingOf(const KernelProfile& kernel) {
    const uint64_t launches = kernel.counts.launches;
    return "Kernel " + kernel.name + ": " + countText(launches, "launch") +
           (launches == 1 ? " of " : ", the largest of ") +
           countText(volumeOf(kernel.largest.blocks), "block") + " with " +
           countText(volumeOf(kernel.largest.threads), "thread") + "\n";
}

std::string occupancyText(const Occupancy& occupancy) {
    const std::string limit =
        occupancy.percent < 100 ? std::string(", limited by ") + occupancy.limitedBy : "";
    return "at most " + decimalText(occupancy.percent, 0) + "%" + limit + " (" +
           countText(occupancy.blocks, "block") + " per multiprocessor); registers are not known";
}

// What the kernel does not use is left out.
std::string summaryOf(const KernelProfile& kernel) {
    const Counts& counts = kernel.counts;
    std::string text;
    if (const Tally global = counts.sum(movesSectors); global.requests > 0) {
        text += labelled("Global memory",
                         countText(global.requests, "request") + ", " +
                             decimalText(ratio(global.sectors, global.requests)) +
                             " sectors per request, " +
                             percentText(ratio(global.usedBytes, counts.bytesMoved())) +
                             " of the fetched bytes used");
        text += labelled(
            "Reuse", countText(counts.bytesMoved(), "byte") + " moved for " +
                         countText(counts.distinctBytes, "distinct byte") + " (" +
                         decimalText(ratio(counts.bytesMoved(), counts.distinctBytes)) + " times)");
    }
    if (const Tally shared = counts.sum(usesBanks); shared.requests > 0) {
        const uint64_t inAtomics = counts.sum(Instruction::SharedAtomic).bankConflicts;
        text += labelled(
            "Shared memory",
            countText(shared.requests, "request") + ", " +
                countText(counts.bankConflicts(), "bank conflict") +
                (inAtomics > 0 ? ", and " + std::to_string(inAtomics) + " in atomics" : ""));
    }
    if (const Tally all = counts.sum(usesMemory); all.requests > 0) {
        text += labelled("Divergence", decimalText(ratio(all.lanes, all.requests)) +
                                           " of 32 lanes active per request");
    }
    if (const Tally atomics = counts.sum(isAtomic); atomics.requests > 0) {
        text += labelled("Atomics",
                         std::to_string(counts.sum(Instruction::GlobalAtomic).lanes) + " global, " +
                             std::to_string(counts.sum(Instruction::SharedAtomic).lanes) +
                             " shared; " + std::to_string(atomics.collisions) +
                             " collide with another lane on one address");
    }
    const uint64_t barriers = counts.sum(Instruction::Barrier).requests;
    const uint64_t shuffles = counts.sum(Instruction::Shuffle).requests;
    if (barriers + shuffles > 0) {
        text += labelled("Cooperation", countText(barriers, "barrier") + " and " +
                                            countText(shuffles, "shuffle") +
                                            ", counted once for each warp");
    }
    if (counts.tensorProducts > 0)
        text += labelled("Tensor cores", countText(counts.tensorProducts, "product"));
    return text + labelled("Occupancy", occupancyText(kernel.occupancy));
}

using Cells = std::array<std::string, 7>;

std::string tableRow(const std::string& instruction, const Cells& cells, const std::string& line) {
    constexpr std::array<size_t, 7> kWidths{9, 5, 9, 11, 4, 9, 10};
    std::string row = "  " + instruction + padding(instruction, 13);
    for (size_t i = 0; i < cells.size(); ++i)
        row += "  " + padding(cells[i], kWidths[i]) + cells[i];
    return row + "  " + line + "\n";
}

Cells cellsFor(Instruction instruction, const Tally& tally) {
    Cells cells{std::to_string(tally.requests)};
    if (usesMemory(instruction)) cells[1] = decimalText(ratio(tally.lanes, tally.requests));
    if (movesSectors(instruction)) {
        cells[2] = std::to_string(tally.sectors);
        cells[3] = decimalText(ratio(tally.sectors, tally.requests));
        cells[4] = percentText(ratio(tally.usedBytes, tally.sectors * kSectorBytes));
    }
    if (usesBanks(instruction)) {
        cells[3] = decimalText(ratio(tally.bankConflicts, tally.requests));
        cells[5] = std::to_string(tally.bankConflicts);
    }
    if (isAtomic(instruction)) cells[6] = std::to_string(tally.collisions);
    return cells;
}

std::string tableOf(const Counts& counts) {
    if (counts.lines.empty()) return "";
    std::string text = tableRow(
        "instruction",
        {"requests", "lanes", "sectors", "per request", "used", "conflicts", "collisions"}, "line");
    for (const auto& [key, line] : counts.lines) {
        text += tableRow(nameOf(key.instruction), cellsFor(key.instruction, line.all),
                         key.place.text());
    }
    return "\n" + text;
}

std::string findingsText(const std::vector<Finding>& findings) {
    if (findings.empty()) return "No findings: these counts show no large waste.\n";
    std::string text = "Findings, largest first:\n";
    int number = 0;
    for (const Finding& finding : findings) {
        text += std::to_string(++number) + ". " + finding.place.text() + ", in " + finding.kernel +
                "\n   " + finding.what + "\n   Usual fix: " + finding.fix +
                "\n   Lesson: samples/" + finding.lesson + "\n";
    }
    return text;
}

}  // namespace

std::string summaryAsText(const KernelProfile& kernel) {
    return headingOf(kernel) + summaryOf(kernel);
}

std::string profileAsText(const Profile& profile) {
    std::string text = "Profile: counts from a model of a GPU, not times\n";
    if (profile.kernels.empty()) return text + "No kernel was launched.\n";
    for (const KernelProfile& kernel : profile.kernels)
        text += "\n" + summaryAsText(kernel) + tableOf(kernel.counts);
    const Counts& total = profile.total;
    return text + "\nIn all: " + countText(total.sum(Instruction::GlobalLoad).sectors, "sector") +
           " loaded, " + std::to_string(total.sum(Instruction::GlobalStore).sectors) + " stored, " +
           countText(total.bankConflicts(), "bank conflict") + ".\n" +
           findingsText(profile.findings);
}

}  // namespace primer::emulator
