#include "profiler/profile.hpp"

#include <algorithm>

#include "model/device.hpp"
#include "profiler/findings.hpp"
#include "profiler/kernel_names.hpp"

namespace primer::emulator {
namespace {

Occupancy occupancyOf(const KernelCounts& counts) {
    const size_t sharedBytes = counts.kernel->staticSharedBytes + counts.largest.dynamicSharedBytes;
    const auto threads = static_cast<int>(volumeOf(counts.largest.threads));
    const BlockLimits limits = blockLimitsFor(threads, sharedBytes);
    const int blocks = limits.least();
    const int warps = blocks * static_cast<int>((threads + kLanes - 1) / kLanes);
    return {sharedBytes,
            limits.byThreads,
            limits.bySharedMemory,
            blocks,
            100 * ratio(warps * kLanes, deviceProperties().maxThreadsPerMultiProcessor),
            blocks == limits.byThreads        ? "threads"
            : blocks == limits.bySharedMemory ? "shared memory"
                                              : "the number of blocks"};
}

Counts countsByLine(const KernelCounts& kernel) {
    Counts counts{{}, kernel.launches, kernel.distinctBytes, kernel.tensorProducts};
    for (const auto& [key, site] : kernel.sites) {
        const Tally tally = site.total();
        if (tally.requests == 0) continue;
        LineCounts& line = counts.lines[{placeOf(key.first), key.second}];
        line.all.add(tally);
        if (!site.mayBeVectorMember()) line.unmerged.add(tally);
    }
    return counts;
}

// Overloads, and kernels of different namespaces, can have the same short name.
std::string nameAmong(const Kernel& kernel, const std::vector<const KernelCounts*>& all) {
    const std::string name = instanceNameOf(kernel);
    const bool isTaken = std::any_of(all.begin(), all.end(), [&](const KernelCounts* other) {
        return other->kernel != &kernel && instanceNameOf(*other->kernel) == name;
    });
    return isTaken ? signatureOf(kernel) : name;
}

}  // namespace

void lookUpLines(const std::vector<const KernelCounts*>& kernels, std::vector<Site> sites) {
    for (const KernelCounts* kernel : kernels) {
        sites.push_back(kernel->largest.site);
        for (const auto& entry : kernel->sites) sites.push_back(entry.first.first);
    }
    sourceLines(sites);
}

void Counts::add(const Counts& other) {
    for (const auto& [key, line] : other.lines) {
        lines[key].all.add(line.all);
        lines[key].unmerged.add(line.unmerged);
    }
    launches += other.launches;
    distinctBytes += other.distinctBytes;
    tensorProducts += other.tensorProducts;
}

Tally Counts::sum(Instruction instruction) const {
    Tally total;
    for (const auto& [key, line] : lines) {
        if (key.instruction == instruction) total.add(line.all);
    }
    return total;
}

Tally Counts::sum(bool (*isWanted)(Instruction)) const {
    Tally total;
    for (const auto& [key, line] : lines) {
        if (isWanted(key.instruction)) total.add(line.all);
    }
    return total;
}

SourceLine placeOf(Site site) {
    const SourceLine place = sourceLines({site}).front();
    return place.file.empty() ? SourceLine{"(a library)"} : place;
}

Profile profileOf(const std::vector<const KernelCounts*>& kernels) {
    lookUpLines(kernels);
    Profile profile;
    for (const KernelCounts* kernel : kernels) {
        profile.kernels.push_back({nameAmong(*kernel->kernel, kernels), kernel->largest,
                                   placeOf(kernel->largest.site), occupancyOf(*kernel),
                                   countsByLine(*kernel), kernel->blockLoads,
                                   isLibraryKernel(*kernel->kernel)});
        profile.total.add(profile.kernels.back().counts);
    }
    profile.findings = largestFindings(profile.kernels);
    return profile;
}

}  // namespace primer::emulator
