#include "profiler/request_counter.hpp"

#include <algorithm>
#include <utility>

namespace primer::emulator {
namespace {

// From the first active lane to the last, with the idle ones between them.
unsigned spanOf(Lanes lanes) {
    return kLanes - __builtin_clz(lanes) - firstLane(lanes);
}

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

// Whether the block's busy threads could have filled fewer warps. Two usual patterns cannot: one
// lane that acts for its warp, and the last steps of a tree, where the first warp runs out of work.
bool isSparse(Lanes lanes, unsigned warp) {
    const unsigned count = countLanes(lanes);
    return count > 1 && count <= kLanes / 2 && (warp > 0 || count < spanOf(lanes));
}

}  // namespace

void RequestCounter::beginBlock() {
    loadedByBlock_.clear();
    updatedByBlock_.clear();
    warp_ = kNoWarp;
}

uint64_t RequestCounter::count(const Request& request, unsigned warp, KernelCounts& kernel) {
    if (std::exchange(warp_, warp) != warp) {
        registers_ = {};
        vectorMembers_ = {};
    }
    const Instruction instruction = instructionOf(request);
    Tally tally{1, countLanes(request.lanes), request.access.manner == Access::Manner::Tile};
    if (isShared(request)) {
        tally.extraPasses = tally.bankConflicts = bankConflictsOf(request);
        tally.steps = 1 + tally.bankConflicts;
    } else if (instruction == GlobalAtomic) {
        tally.steps = tally.lanes;
        forEachLane(request.lanes, [&](unsigned lane) {
            if (!updatedByBlock_.insert(request.addresses[lane]).second) ++tally.repeatedAtomics;
        });
    } else {
        countSectors(request, tally);
    }
    if (request.access.kind == Access::Kind::Atomic) {
        tally.collisions = collisionsOf(request);
    } else if (isSparse(request.lanes, warp)) {
        const uint64_t steps = tally.steps - tally.extraPasses - tally.scatteredSectors;
        tally.idleLaneSteps = steps * (kLanes - tally.lanes);
    }

    SiteCounts& site = kernel.sites[{request.access.site, instruction}];
    (registers_.absorb(request) ? site.repeated : site.fresh).add(tally);
    if (VectorMembers::vectorBytesOf(request) != 0) ++site.vectorLikeRequests;
    if (const Site partner = vectorMembers_.partnerOf(request))
        site.hasVectorPartner = kernel.sites[{partner, instruction}].hasVectorPartner = true;
    return tally.steps;
}

void RequestCounter::countTma(const Request& piece, KernelCounts& kernel) {
    const Region* region = piece.regionOf(firstLane(piece.lanes));
    if (region == nullptr || region->space == Space::Shared) return;
    Tally& tally = kernel.sites[{piece.access.site, instructionOf(piece)}].fresh;
    PerLane<Sector> sectors;
    for (unsigned i = 0, count = findSectors(piece, sectors); i < count; ++i) {
        if (std::exchange(lastTmaSector_, sectors[i].number) != sectors[i].number)
            ++tally.sectors, ++tally.steps;
        countBytes(sectors[i], tally);
    }
}

uint32_t RequestCounter::touch(Footprint& pages, Sector sector) {
    uint32_t& touched = pages[sector.number / kSectorsPerPage][sector.number % kSectorsPerPage];
    return std::exchange(touched, touched | sector.usedBytes);
}

void RequestCounter::countBytes(Sector sector, Tally& tally) {
    tally.usedBytes += __builtin_popcount(sector.usedBytes);
    tally.distinctBytes += __builtin_popcount(sector.usedBytes & ~touch(touchedByLaunch_, sector));
}

void RequestCounter::countSectors(const Request& request, Tally& tally) {
    PerLane<Sector> sectors;
    tally.steps = tally.sectors = findSectors(request, sectors);
    // A tile for the tensor cores has its own layout, which the program cannot choose.
    if (request.access.manner != Access::Manner::Tile && tally.sectors > fewestSectorsFor(request))
        tally.scatteredSectors = tally.sectors - fewestSectorsFor(request);
    // Strided lanes come back to their sectors too, but shared memory is not their fix.
    const bool isStrided = 2 * tally.scatteredSectors >= tally.sectors;
    for (size_t i = 0; i < tally.sectors; ++i) {
        const Sector sector = sectors[i];
        countBytes(sector, tally);
        if (request.access.writes()) continue;
        const uint32_t before = touch(loadedByBlock_, sector);
        tally.bytesNewToBlock += __builtin_popcount(sector.usedBytes & ~before);
        if (before == 0) ++tally.sectorsNewToBlock;
        if (before != 0 && !isStrided) ++tally.reloadedSectors;
    }
    if (request.access.writes()) return;
    tally.loadedBytes = tally.lanes * request.access.bytes;
    if (hasShortStride(request)) tally.shortStrideSectors = tally.scatteredSectors;
}

}  // namespace primer::emulator
