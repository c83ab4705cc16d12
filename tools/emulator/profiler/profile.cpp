#include "profiler/profile.hpp"

#include <algorithm>
#include <cmath>

#include "model/device.hpp"
#include "profiler/kernel_names.hpp"
#include "timing/prices.hpp"

namespace primer::emulator {
namespace {

// In the order of Limit.
constexpr std::array<const char*, kLimitCount> kLimitNames{
    "launch cost",  "instruction issue",    "FP32 pipes", "FP64 pipes", "special pipes",
    "tensor pipes", "shared memory and L1", "L2",         "DRAM",       "contended atomics",
    "latency"};

// The roof is that of the pipes that do most of the arithmetic.
Json rooflineOf(const Estimate& estimate) {
    const Limits& limits = estimate.limits;
    const Limit pipe = limits[kTensor] > 0             ? kTensor
                       : limits[kFp64] > limits[kFp32] ? kFp64
                                                       : kFp32;
    const double flopsPerCycle =
        pipe == kTensor ? kFlopsPerMma / card::kWgmmaCycles
                        : 2 * kLanes / (pipe == kFp64 ? card::kDouble : card::kFloat).cycles;
    return {
        {"flop_per_byte", estimate.flops / std::max(estimate.bytes, 1.0)},
        {"gflop_per_s", estimate.flops / estimate.microseconds / 1e3},
        {"gb_per_s", estimate.bytes / estimate.microseconds / 1e3},
        {"pipe", kLimitNames[pipe]},
        {"peak_gflop_per_s", flopsPerCycle * card::kMultiprocessors * card::kClockKilohertz / 1e6},
        {"peak_gb_per_s", card::kDramRate}};
}

// Null if no launch ran to its end.
Json describeEstimate(const Estimate& estimate) {
    if (estimate.microseconds == 0) return nullptr;
    const Limits& limits = estimate.limits;
    Json json{
        {"card", "H100"},
        {"microseconds", estimate.microseconds},
        {"microseconds_if_full", estimate.microsecondsIfFull},
        {"limit", kLimitNames[std::max_element(limits.begin(), limits.end()) - limits.begin()]},
        {"roofline", rooflineOf(estimate)}};
    for (size_t i = 0; i < kLimitCount; ++i) json["limits"][kLimitNames[i]] = limits[i];
    return json;
}

void addInstructions(Json& json, const Mix& mix, const Placing& placing) {
    json["warp_instructions"] = std::llround(mix.slots);
    Json& kinds = json["warp_instructions_by_kind"] = Json::object();
    for (const auto& [kind, count] : mix.warpInstructions) kinds[kind] = std::llround(count);
    json["active_lanes_in_arithmetic"] = mix.lanesInArithmetic();
    json["local_requests"] = std::llround(mix.local.total);
    json["local_bytes_per_thread"] = std::llround(placing.localBytes);
    json["estimated_registers"] = std::llround(placing.registers);
    json["multiprocessors_used"] = std::llround(placing.multiprocessors);
    json["waves"] = placing.blocks / (placing.blockLimit * card::kMultiprocessors);
    json["card_filled_percent"] =
        100 * std::min(placing.blocks / card::kMultiprocessors, placing.blockLimit) *
        placing.warps * kLanes / card::kThreadsPerMultiprocessor;
}

// How many of a launch's warps one multiprocessor can hold at once, if registers set no limit.
Json occupancyOf(const KernelCounts& counts) {
    const Grid& grid = counts.largest;
    const size_t sharedBytes = grid.kernel->staticSharedBytes + grid.dynamicSharedBytes;
    const BlockLimits limits =
        blockLimitsFor(static_cast<int>(volumeOf(grid.threads)), sharedBytes);
    const int blocks = limits.least();
    return {{"percent",
             100.0 * blocks * grid.warpsPerBlock() * kLanes / card::kThreadsPerMultiprocessor},
            {"limited_by", blocks == limits.byThreads        ? "threads"
                           : blocks == limits.bySharedMemory ? "shared memory"
                                                             : "the number of blocks"},
            {"blocks", volumeOf(grid.blocks)},
            {"threads_per_block", volumeOf(grid.threads)},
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
        return other->largest.kernel != &kernel && instanceNameOf(*other->largest.kernel) == name;
    });
    return isTaken ? signatureOf(kernel) : name;
}

Json describeLine(const Place& place, Instruction instruction, const Tally& tally) {
    Json line = place;
    line["access"] = nameOf(instruction);
    const auto addFor = [&](unsigned instructions, const char* key, uint64_t count) {
        if ((instruction & instructions) != 0) line[key] = count;
    };
    line["requests"] = tally.requests;
    line["steps"] = tally.steps;
    addFor(kUsesMemory, "active_lanes", tally.lanes);
    addFor(kMovesSectors | kAnyTma, "sectors", tally.sectors);
    addFor(kMovesSectors | kAnyTma | WgmmaLoad, "bytes_used", tally.usedBytes);
    addFor(SharedLoad | SharedStore, "bank_conflicts", tally.bankConflicts);
    addFor(SharedAtomic, "atomic_bank_conflicts", tally.bankConflicts);
    addFor(kAnyAtomic, "collisions", tally.collisions);
    return line;
}

void addCounts(Json& json, const Lines& lines, uint64_t launches, uint64_t tensorProducts) {
    const Tally loads = sumOf(lines, GlobalLoad);
    const Tally stores = sumOf(lines, GlobalStore);
    const Tally global = sumOf(lines, kMovesSectors);
    const Tally withTma = sumOf(lines, kMovesSectors | kAnyTma);
    const Tally all = sumOf(lines, kUsesMemory);
    const std::pair<const char*, uint64_t> totals[] = {
        {"launches", launches},
        {"global_load_requests", loads.requests},
        {"global_load_sectors", loads.sectors},
        {"global_load_bytes_used", loads.usedBytes},
        {"global_store_requests", stores.requests},
        {"global_store_sectors", stores.sectors},
        {"global_store_bytes_used", stores.usedBytes},
        {"tma_load_sectors", sumOf(lines, TmaLoad).sectors},
        {"tma_store_sectors", sumOf(lines, TmaStore).sectors},
        {"bytes_moved", withTma.sectors * kSectorBytes},
        {"distinct_bytes", withTma.distinctBytes},
        {"wgmma_shared_bytes", sumOf(lines, WgmmaLoad).usedBytes},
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

void to_json(Json& json, const Place& place) {  // NOLINT(readability-identifier-naming)
    json = static_cast<const SourceLine&>(place);
    if (!place.callers.empty()) json["called_from"] = place.callers;
}

Json profileOf(const std::vector<const KernelCounts*>& kernels, const Copies* copies) {
    Json described = Json::array();
    Findings findings;
    Lines allLines;
    uint64_t launches = 0;
    uint64_t tensorProducts = 0;
    double instructions = 0;
    Estimate estimate;
    for (const KernelCounts* kernel : kernels) {
        Lines lines;
        for (const auto& [key, site] : kernel->sites) {
            if (site.fresh.requests > 0) lines[{placeOf(key.first), key.second}].add(site.total());
        }
        const std::string name = nameAmong(*kernel->largest.kernel, kernels);
        const bool isLibrary = isLibraryKernel(*kernel->largest.kernel);
        described.push_back(
            {{"name", name}, {"is_library", isLibrary}, {"occupancy", occupancyOf(*kernel)}});
        addCounts(described.back(), lines, kernel->launches, kernel->tensorProducts);
        const Mix mix(*kernel);
        addInstructions(described.back(), mix, kernel->placing());
        described.back()["estimate"] = describeEstimate(kernel->estimate);
        // The reader cannot change a library's kernel.
        if (!isLibrary) addFindings(name, *kernel, lines, mix, copies != nullptr, findings);
        for (const auto& [key, tally] : lines) allLines[key].add(tally);
        launches += kernel->launches;
        tensorProducts += kernel->tensorProducts;
        instructions += mix.slots;
        estimate.add(kernel->estimate);
    }
    if (copies != nullptr) addFindings(*copies, estimate.microseconds, findings);
    Json profile{{"schema", 1}};
    addCounts(profile, allLines, launches, tensorProducts);
    profile["warp_instructions"] = std::llround(instructions);
    profile["estimate"] = describeEstimate(estimate);
    profile["kernels"] = described;
    Json& largest = profile["findings"] = Json::array();
    for (const auto& [saving, finding] : findings) largest.push_back(finding);
    return profile;
}

}  // namespace primer::emulator
