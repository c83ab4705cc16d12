#include "profiler/printers.hpp"

namespace primer::emulator {
namespace {

Json ratioOrNull(double part, uint64_t whole) {
    return whole == 0 ? Json() : Json(ratio(part, whole));
}

Json describeLine(const LineKey& key, const Tally& tally) {
    const Instruction instruction = key.instruction;
    Json line;
    line["file"] = key.place.file;
    line["line"] = key.place.line;
    line["access"] = nameOf(instruction);
    line["requests"] = tally.requests;
    line["steps"] = tally.steps;
    if (usesMemory(instruction)) line["active_lanes"] = tally.lanes;
    if (movesSectors(instruction)) {
        line["sectors"] = tally.sectors;
        line["bytes_used"] = tally.usedBytes;
    }
    if (usesBanks(instruction))
        line[isAtomic(instruction) ? "atomic_bank_conflicts" : "bank_conflicts"] =
            tally.bankConflicts;
    if (isAtomic(instruction)) line["collisions"] = tally.collisions;
    return line;
}

void addCounts(Json& json, const Counts& counts) {
    const Tally loads = counts.sum(Instruction::GlobalLoad);
    const Tally stores = counts.sum(Instruction::GlobalStore);
    const Tally global = counts.sum(movesSectors);
    const Tally all = counts.sum(usesMemory);
    const std::pair<const char*, uint64_t> totals[] = {
        {"launches", counts.launches},
        {"global_load_requests", loads.requests},
        {"global_load_sectors", loads.sectors},
        {"global_load_bytes_used", loads.usedBytes},
        {"global_store_requests", stores.requests},
        {"global_store_sectors", stores.sectors},
        {"global_store_bytes_used", stores.usedBytes},
        {"bytes_moved", counts.bytesMoved()},
        {"distinct_bytes", counts.distinctBytes},
        {"shared_load_requests", counts.sum(Instruction::SharedLoad).requests},
        {"shared_store_requests", counts.sum(Instruction::SharedStore).requests},
        {"shared_bank_conflicts", counts.bankConflicts()},
        {"global_atomics", counts.sum(Instruction::GlobalAtomic).lanes},
        {"shared_atomics", counts.sum(Instruction::SharedAtomic).lanes},
        {"atomic_collisions", counts.sum(isAtomic).collisions},
        {"atomic_bank_conflicts", counts.sum(Instruction::SharedAtomic).bankConflicts},
        {"requests", all.requests},
        {"active_lanes", all.lanes},
        {"barriers", counts.sum(Instruction::Barrier).requests},
        {"shuffles", counts.sum(Instruction::Shuffle).requests},
        {"tensor_core_products", counts.tensorProducts}};
    for (const auto& [key, value] : totals) json[key] = value;
    json["sectors_per_request"] = ratioOrNull(global.sectors, global.requests);
    json["bytes_used_percent"] = ratioOrNull(100.0 * global.usedBytes, counts.bytesMoved());
    json["active_lanes_per_request"] = ratioOrNull(all.lanes, all.requests);

    Json& lines = json["lines"] = Json::array();
    for (const auto& [key, line] : counts.lines) lines.push_back(describeLine(key, line.all));
}

Json describeOccupancy(const KernelProfile& kernel) {
    const Occupancy& occupancy = kernel.occupancy;
    Json json;
    json["percent"] = occupancy.percent;
    json["limited_by"] = occupancy.limitedBy;
    json["threads_per_block"] = volumeOf(kernel.largest.threads);
    json["shared_bytes_per_block"] = occupancy.sharedBytesPerBlock;
    json["blocks_by_threads"] = occupancy.blocksByThreads;
    json["blocks_by_shared_memory"] = occupancy.blocksBySharedMemory;
    json["registers_known"] = false;
    return json;
}

Json describeFinding(const Finding& finding) {
    Json json;
    json["id"] = finding.id;
    json["kernel"] = finding.kernel;
    json["file"] = finding.place.file;
    json["line"] = finding.place.line;
    json["text"] = finding.what;
    json["fix"] = finding.fix;
    json["lesson"] = std::string("samples/") + finding.lesson;
    return json;
}

}  // namespace

Json profileAsJson(const Profile& profile) {
    Json json;
    json["schema"] = 1;
    addCounts(json, profile.total);
    json["kernels"] = Json::array();
    for (const KernelProfile& kernel : profile.kernels) {
        Json& described = json["kernels"].emplace_back();
        described["name"] = kernel.name;
        described["is_library"] = kernel.isLibrary;
        described["occupancy"] = describeOccupancy(kernel);
        addCounts(described, kernel.counts);
    }
    json["findings"] = Json::array();
    for (const Finding& finding : profile.findings)
        json["findings"].push_back(describeFinding(finding));
    return json;
}

}  // namespace primer::emulator
