// What is counted while kernels run.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "model/running.hpp"
#include "ptx/program.hpp"
#include "timing/costs.hpp"
#include "timing/estimate.hpp"

namespace primer::emulator {

// Each kind is a bit, so that several can be named at once.
enum Instruction : unsigned {
    GlobalLoad = 1,
    GlobalStore = 2,
    GlobalAtomic = 4,
    SharedLoad = 8,
    SharedStore = 16,
    SharedAtomic = 32,
    BlockBarrier = 64,
    WarpShuffle = 128,
    TmaLoad = 256,
    TmaStore = 512,
    WgmmaLoad = 1024
};

constexpr unsigned kMovesSectors = GlobalLoad | GlobalStore;
constexpr unsigned kAnyTma = TmaLoad | TmaStore;
constexpr unsigned kUsesBanks = SharedLoad | SharedStore | SharedAtomic;
constexpr unsigned kAnyAtomic = GlobalAtomic | SharedAtomic;
constexpr unsigned kUsesMemory = kMovesSectors | kUsesBanks | kAnyAtomic;

inline const char* nameOf(Instruction instruction) {
    constexpr std::array kNames{"global load",  "global store",  "global atomic", "shared load",
                                "shared store", "shared atomic", "barrier",       "shuffle",
                                "TMA load",     "TMA store",     "wgmma load"};
    return kNames[__builtin_ctz(instruction)];
}

// The profiler sees only those requests whose `region` is set.
inline bool isShared(const Request& request) {
    return request.region->space == Space::Shared;
}

inline Instruction instructionOf(const Request& request) {
    if (request.access.manner == Access::Manner::Tma)
        return request.access.writes() ? TmaStore : TmaLoad;
    if (request.access.kind == Access::Kind::Read)
        return isShared(request) ? SharedLoad : GlobalLoad;
    if (request.access.kind == Access::Kind::Write)
        return isShared(request) ? SharedStore : GlobalStore;
    return isShared(request) ? SharedAtomic : GlobalAtomic;
}

inline double ratio(double part, uint64_t whole) {
    return whole == 0 ? 0 : part / static_cast<double>(whole);
}

// The counts for one kind of instruction, at one place or summed over many.
struct Tally {
    uint64_t requests = 0;      // one each time that a warp runs the instruction
    uint64_t lanes = 0;         // the active ones of each request
    uint64_t tileRequests = 0;  // those for the tensor cores, such as ldmatrix
    uint64_t sectors = 0;
    uint64_t usedBytes = 0;      // of those sectors
    uint64_t distinctBytes = 0;  // those of them that the launch had not touched before
    uint64_t bankConflicts = 0;
    uint64_t collisions = 0;  // atomics on the same address as another lane of their request

    // What global loads ask for, and how much of that their block had not loaded before.
    uint64_t loadedBytes = 0;
    uint64_t bytesNewToBlock = 0;
    uint64_t sectorsNewToBlock = 0;

    // A step is one sector, one pass of shared memory, one global atomic, or one barrier or
    // shuffle. Steps differ in time. They serve only to put lines and findings in order.
    uint64_t steps = 0;

    // The steps that a better kernel could do without, by cause.
    uint64_t scatteredSectors = 0;    // beyond those that neighbouring addresses would need
    uint64_t shortStrideSectors = 0;  // those of them that loads with a short stride cause
    uint64_t extraPasses = 0;         // of shared memory
    uint64_t reloadedSectors = 0;     // that the block had already loaded
    uint64_t repeatedAtomics = 0;     // on a global address that the block had already updated
    uint64_t idleLaneSteps = 0;       // of sparse requests, once for each idle lane

    void add(const Tally& other) {
        for (const auto count :
             {&Tally::requests, &Tally::lanes, &Tally::tileRequests, &Tally::sectors,
              &Tally::usedBytes, &Tally::distinctBytes, &Tally::bankConflicts, &Tally::collisions,
              &Tally::loadedBytes, &Tally::bytesNewToBlock, &Tally::sectorsNewToBlock,
              &Tally::steps, &Tally::scatteredSectors, &Tally::shortStrideSectors,
              &Tally::extraPasses, &Tally::reloadedSectors, &Tally::repeatedAtomics,
              &Tally::idleLaneSteps})
            this->*count += other.*count;
    }
};

struct SiteCounts {
    Tally fresh;
    Tally repeated;                   // loads of a value that a register may still hold
    uint64_t vectorLikeRequests = 0;  // see VectorMembers
    bool hasVectorPartner = false;

    Tally total() const {
        Tally tally = fresh;
        // A compiler cannot see repeats that depend on the data, such as at a clamped border. Those
        // are rare at their site, and the ones it can see are the rule.
        if (repeated.requests < fresh.requests) tally.add(repeated);
        // A member has its vector's stride always, but a tree has that stride only at some steps.
        if (hasVectorPartner && ratio(vectorLikeRequests, fresh.requests + repeated.requests) > 0.9)
            tally.scatteredSectors = tally.shortStrideSectors = tally.extraPasses = 0;
        return tally;
    }
};

// Of one kernel, or one instance of a template, over all of its launches.
struct KernelCounts {
    using Key = std::pair<Site, Instruction>;

    struct Runs {
        uint64_t count = 0;
        uint64_t lanes = 0;
    };

    Grid largest;     // of its launches
    Site launchedAt;  // for that one
    uint64_t launches = 0;
    uint64_t launchesByHost = 0;  // and not by a graph
    double warps = 0;
    uint64_t tensorProducts = 0;
    std::unordered_map<const ptx::Instruction*, Runs> instructions{};
    Estimate estimate{};
    std::map<Key, SiteCounts> sites{};

    // The estimate knows the code of a plain build.
    Placing placing() const {
        return {largest,
                estimate.microseconds > 0 ? estimate.thread : threadSizeOf(*largest.kernel)};
    }
};

// The copies between the host and a device that one call in the source has made.
struct CopyCounts {
    uint64_t count = 0;
    uint64_t bytes = 0;
    double microseconds = 0;
    std::set<const char*> places;  // on the device
};
using Copies = std::map<Site, CopyCounts>;

}  // namespace primer::emulator
