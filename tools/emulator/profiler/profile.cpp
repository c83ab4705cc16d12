#include "profiler/profile.hpp"

#include <algorithm>

#include "model/device.hpp"
#include "profiler/kernel_names.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kMostFindings = 3;

// How many of a launch's warps one multiprocessor can hold at once, if registers set no limit.
Json occupancyOf(const KernelCounts& counts) {
    const size_t sharedBytes = counts.kernel->staticSharedBytes + counts.dynamicSharedBytes;
    const BlockLimits limits =
        blockLimitsFor(static_cast<int>(counts.threadsPerBlock), sharedBytes);
    const int blocks = limits.least();
    const uint64_t warps = blocks * ((counts.threadsPerBlock + kLanes - 1) / kLanes);
    return {
        {"percent", 100 * ratio(warps * kLanes, deviceProperties().maxThreadsPerMultiProcessor)},
        {"limited_by", blocks == limits.byThreads        ? "threads"
                       : blocks == limits.bySharedMemory ? "shared memory"
                                                         : "the number of blocks"},
        {"blocks", counts.blocks},
        {"threads_per_block", counts.threadsPerBlock},
        {"shared_bytes_per_block", sharedBytes},
        {"blocks_per_multiprocessor", blocks},
        {"blocks_by_threads", limits.byThreads},
        {"blocks_by_shared_memory", limits.bySharedMemory},
        {"registers_known", false}};
}

// Overloads, and kernels of different namespaces, can have the same short name.
std::string nameAmong(const Kernel& kernel, const std::vector<const KernelCounts*>& all) {
    const std::string name = instanceNameOf(kernel);
    const bool isTaken = std::any_of(all.begin(), all.end(), [&](const KernelCounts* other) {
        return other->kernel != &kernel && instanceNameOf(*other->kernel) == name;
    });
    return isTaken ? signatureOf(kernel) : name;
}

Json describeLine(const SourceLine& place, Instruction instruction, const Tally& tally) {
    Json line = place;
    line["access"] = nameOf(instruction);
    const auto addFor = [&](unsigned instructions, const char* key, uint64_t count) {
        if ((instruction & instructions) != 0) line[key] = count;
    };
    line["requests"] = tally.requests;
    line["steps"] = tally.steps;
    addFor(kUsesMemory, "active_lanes", tally.lanes);
    addFor(kMovesSectors, "sectors", tally.sectors);
    addFor(kMovesSectors, "bytes_used", tally.usedBytes);
    addFor(SharedLoad | SharedStore, "bank_conflicts", tally.bankConflicts);
    addFor(SharedAtomic, "atomic_bank_conflicts", tally.bankConflicts);
    addFor(kAtomics, "collisions", tally.collisions);
    return line;
}

void addCounts(Json& json, const Lines& lines, uint64_t launches, uint64_t tensorProducts) {
    const Tally loads = sumOf(lines, GlobalLoad);
    const Tally stores = sumOf(lines, GlobalStore);
    const Tally global = sumOf(lines, kMovesSectors);
    const Tally all = sumOf(lines, kUsesMemory);
    const std::pair<const char*, uint64_t> totals[] = {
        {"launches", launches},
        {"global_load_requests", loads.requests},
        {"global_load_sectors", loads.sectors},
        {"global_load_bytes_used", loads.usedBytes},
        {"global_store_requests", stores.requests},
        {"global_store_sectors", stores.sectors},
        {"global_store_bytes_used", stores.usedBytes},
        {"bytes_moved", global.sectors * kSectorBytes},
        {"distinct_bytes", global.distinctBytes},
        {"shared_load_requests", sumOf(lines, SharedLoad).requests},
        {"shared_store_requests", sumOf(lines, SharedStore).requests},
        {"shared_requests", sumOf(lines, kUsesBanks).requests},
        {"shared_bank_conflicts", sumOf(lines, SharedLoad | SharedStore).bankConflicts},
        {"global_atomics", sumOf(lines, GlobalAtomic).lanes},
        {"shared_atomics", sumOf(lines, SharedAtomic).lanes},
        {"atomic_collisions", all.collisions},
        {"atomic_bank_conflicts", sumOf(lines, SharedAtomic).bankConflicts},
        {"requests", all.requests},
        {"active_lanes", all.lanes},
        {"barriers", sumOf(lines, BlockBarrier).requests},
        {"shuffles", sumOf(lines, WarpShuffle).requests},
        {"tensor_core_products", tensorProducts}};
    for (const auto& [key, value] : totals) json[key] = value;
    const auto ratioOrNull = [](double part, uint64_t whole) {
        return whole == 0 ? Json() : Json(ratio(part, whole));
    };
    json["sectors_per_request"] = ratioOrNull(global.sectors, global.requests);
    json["bytes_used_percent"] =
        ratioOrNull(100.0 * global.usedBytes, global.sectors * kSectorBytes);
    json["active_lanes_per_request"] = ratioOrNull(all.lanes, all.requests);
    Json& list = json["lines"] = Json::array();
    for (const auto& [key, tally] : lines)
        list.push_back(describeLine(key.first, key.second, tally));
}

}  // namespace

Tally sumOf(const Lines& lines, unsigned instructions) {
    Tally total;
    for (const auto& [key, tally] : lines) {
        if ((key.second & instructions) != 0) total.add(tally);
    }
    return total;
}

SourceLine placeOf(Site site) {
    const SourceLine place = sourceLines({site}).front();
    return place.file.empty() ? SourceLine{"(a library)"} : place;
}

Json profileOf(const std::vector<const KernelCounts*>& kernels) {
    Json described = Json::array();
    Findings findings;
    Lines allLines;
    uint64_t launches = 0;
    uint64_t tensorProducts = 0;
    for (const KernelCounts* kernel : kernels) {
        Lines lines;
        for (const auto& [key, site] : kernel->sites) {
            if (site.fresh.requests > 0) lines[{placeOf(key.first), key.second}].add(site.total());
        }
        const std::string name = nameAmong(*kernel->kernel, kernels);
        const bool isLibrary = isLibraryKernel(*kernel->kernel);
        described.push_back(
            {{"name", name}, {"is_library", isLibrary}, {"occupancy", occupancyOf(*kernel)}});
        addCounts(described.back(), lines, kernel->launches, kernel->tensorProducts);
        // The reader cannot change a library's kernel.
        if (!isLibrary) addFindings(name, *kernel, lines, findings);
        for (const auto& [key, tally] : lines) allLines[key].add(tally);
        launches += kernel->launches;
        tensorProducts += kernel->tensorProducts;
    }
    Json profile{{"schema", 1}};
    addCounts(profile, allLines, launches, tensorProducts);
    profile["kernels"] = described;
    Json& largest = profile["findings"] = Json::array();
    for (const auto& [steps, finding] : findings) {
        if (largest.size() < kMostFindings) largest.push_back(finding);
    }
    return profile;
}

}  // namespace primer::emulator
