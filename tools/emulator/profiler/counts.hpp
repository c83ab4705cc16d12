// What is counted while kernels run.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>

#include "model/running.hpp"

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
    WarpShuffle = 128
};

constexpr unsigned kMovesSectors = GlobalLoad | GlobalStore;
constexpr unsigned kUsesBanks = SharedLoad | SharedStore | SharedAtomic;
constexpr unsigned kAtomics = GlobalAtomic | SharedAtomic;
constexpr unsigned kUsesMemory = kMovesSectors | kUsesBanks | kAtomics;

inline const char* nameOf(Instruction instruction) {
    constexpr std::array kNames{"global load",  "global store",  "global atomic", "shared load",
                                "shared store", "shared atomic", "barrier",       "shuffle"};
    return kNames[__builtin_ctz(instruction)];
}

inline double ratio(double part, uint64_t whole) {
    return whole == 0 ? 0 : part / static_cast<double>(whole);
}

// The counts for one kind of instruction, at one place or summed over many.
struct Tally {
    uint64_t requests = 0;  // one each time that a warp runs the instruction
    uint64_t lanes = 0;     // the active ones of each request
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
             {&Tally::requests, &Tally::lanes, &Tally::sectors, &Tally::usedBytes,
              &Tally::distinctBytes, &Tally::bankConflicts, &Tally::collisions, &Tally::loadedBytes,
              &Tally::bytesNewToBlock, &Tally::sectorsNewToBlock, &Tally::steps,
              &Tally::scatteredSectors, &Tally::shortStrideSectors, &Tally::extraPasses,
              &Tally::reloadedSectors, &Tally::repeatedAtomics, &Tally::idleLaneSteps})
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

    const Kernel* kernel;
    uint64_t launches = 0;
    uint64_t tensorProducts = 0;
    std::map<Key, SiteCounts> sites{};

    // Its largest launch.
    uint64_t blocks = 0;
    uint64_t threadsPerBlock = 0;
    size_t dynamicSharedBytes = 0;
    Site launchedAt = nullptr;
};

}  // namespace primer::emulator
