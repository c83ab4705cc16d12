#include "profiler/request_counter.hpp"

#include <algorithm>
#include <utility>

namespace primer::emulator {
namespace {

// If the lanes used neighbouring values. Smaller values count as words, so that a few bytes which
// lie across the edge of a sector do not look like a stride.
unsigned fewestSectorsFor(const Request& request) {
    const unsigned bytes = spanOf(request.lanes) * std::max<unsigned>(request.access.bytes, 4);
    return (bytes + kSectorBytes - 1) / kSectorBytes;
}

// As when each thread takes one small struct, or a run of up to three vectors.
bool hasShortStride(const Request& request) {
    constexpr ptrdiff_t kLongestRun = 48;
    const unsigned gaps = spanOf(request.lanes) - 1;
    return std::abs(request.addresses[firstLane(request.lanes) + gaps] - request.access.address) <=
           kLongestRun * gaps;
}

}  // namespace

Instruction instructionOf(const Request& request) {
    if (request.access.kind == Access::Kind::Read)
        return isShared(request) ? Instruction::SharedLoad : Instruction::GlobalLoad;
    if (request.access.kind == Access::Kind::Write)
        return isShared(request) ? Instruction::SharedStore : Instruction::GlobalStore;
    return isShared(request) ? Instruction::SharedAtomic : Instruction::GlobalAtomic;
}

void RequestCounter::beginLaunch(KernelCounts& kernel) {
    kernel_ = &kernel;
    touchedByLaunch_.clear();
}

void RequestCounter::beginBlock() {
    loadedByBlock_.clear();
    updatedByBlock_.clear();
    warp_ = kNoWarp;
}

Tally RequestCounter::count(const Request& request, unsigned warp) {
    if (std::exchange(warp_, warp) != warp) {
        registers_.clear();
        vectorMembers_.clear();
    }
    const Instruction instruction = instructionOf(request);
    Tally tally{1, countLanes(request.lanes)};
    if (isAtomic(instruction)) tally.collisions = collisionsOf(request);
    if (usesBanks(instruction)) {
        countPasses(request, tally);
    } else if (movesSectors(instruction)) {
        countSectors(request, tally);
    } else {
        countGlobalAtomics(request, tally);
    }
    if (isSparse(request) && !isAtomic(instruction)) {
        const uint64_t steps = tally.steps - tally.bankConflicts - tally.scatteredSectors;
        tally.idleSteps = ratio(steps * (kLanes - tally.lanes), kLanes);
    }

    SiteCounts& site = kernel_->sites[{request.access.site, instruction}];
    (registers_.absorb(request) ? site.repeated : site.fresh).add(tally);
    if (VectorMembers::vectorBytesOf(request) != 0) ++site.vectorLikeRequests;
    if (const Site partner = vectorMembers_.partnerOf(request)) {
        site.hasVectorPartner = true;
        kernel_->sites[{partner, instruction}].hasVectorPartner = true;
    }
    return tally;
}

void RequestCounter::countSectors(const Request& request, Tally& tally) {
    const Sectors sectors(request);
    for (const Sector& sector : sectors) {
        tally.usedBytes += __builtin_popcount(sector.usedBytes);
        kernel_->distinctBytes +=
            __builtin_popcount(sector.usedBytes & ~touchedByLaunch_.add(sector));
    }
    tally.steps = tally.sectors = sectors.size();
    // A tile for the tensor cores has its own layout, which the program cannot choose.
    if (request.access.manner != Access::Manner::Tile && sectors.size() > fewestSectorsFor(request))
        tally.scatteredSectors = sectors.size() - fewestSectorsFor(request);
    if (request.access.kind == Access::Kind::Read) countReuse(request, sectors, tally);
}

void RequestCounter::countReuse(const Request& request, const Sectors& sectors, Tally& tally) {
    BlockLoads& loads = kernel_->blockLoads;
    loads.requestedBytes += tally.lanes * request.access.bytes;
    // Strided lanes come back to their sectors too, but shared memory is not their fix.
    const bool isStrided = 2 * tally.scatteredSectors >= tally.sectors;
    for (const Sector& sector : sectors) {
        const uint32_t before = loadedByBlock_.add(sector);
        loads.distinctBytes += __builtin_popcount(sector.usedBytes & ~before);
        if (before == 0) ++loads.distinctSectors;
        if (before != 0 && !isStrided) ++tally.reloadedSectors;
    }
    if (hasShortStride(request)) tally.shortStrideSectors = tally.scatteredSectors;
}

void RequestCounter::countGlobalAtomics(const Request& request, Tally& tally) {
    tally.steps = tally.lanes;
    forEachLane(request.lanes, [&](unsigned lane) {
        if (!updatedByBlock_.insert(request.addresses[lane]).second) ++tally.repeatedAtomics;
    });
}

void RequestCounter::countPasses(const Request& request, Tally& tally) {
    tally.bankConflicts = bankConflictsOf(request);
    tally.steps = 1 + tally.bankConflicts;
}

// Whether the block's busy threads could have filled fewer warps. Two usual patterns cannot: one
// lane that acts for its warp, and the last steps of a tree, where the first warp runs out of work.
bool RequestCounter::isSparse(const Request& request) const {
    const unsigned lanes = countLanes(request.lanes);
    return lanes > 1 && lanes <= kLanes / 2 && (warp_ > 0 || lanes < spanOf(request.lanes));
}

}  // namespace primer::emulator
