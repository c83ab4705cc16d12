// What has been counted for one kernel, or one instance of a template, over all of its launches.
#pragma once

#include <map>
#include <utility>

#include "model/running.hpp"
#include "profiler/tally.hpp"

namespace primer::emulator {

struct SiteCounts {
    Tally fresh;
    Tally repeated;                   // loads of a value that a register may still hold
    uint64_t vectorLikeRequests = 0;  // see VectorMembers
    bool hasVectorPartner = false;

    // A member has its vector's stride always, but a tree has that stride only at some steps.
    bool mayBeVectorMember() const {
        return hasVectorPartner &&
               ratio(vectorLikeRequests, fresh.requests + repeated.requests) > 0.9;
    }

    // A compiler cannot see repeats that depend on the data, such as at a clamped border. Those
    // are rare at their site, and the ones it can see are the rule.
    bool countsRepeats() const { return repeated.requests < fresh.requests; }

    Tally total() const {
        Tally tally = fresh;
        if (countsRepeats()) tally.add(repeated);
        return tally;
    }
};

struct LaunchShape {
    dim3 blocks{0};
    dim3 threads{0};
    size_t dynamicSharedBytes = 0;
    Site site = nullptr;

    uint64_t threadCount() const { return volumeOf(blocks) * volumeOf(threads); }
};

// Each block's loads from global memory, added up over the blocks.
struct BlockLoads {
    uint64_t requestedBytes = 0;
    uint64_t distinctBytes = 0;
    uint64_t distinctSectors = 0;
};

struct KernelCounts {
    using Key = std::pair<Site, Instruction>;

    const Kernel* kernel;
    uint64_t launches = 0;
    LaunchShape largest{};
    std::map<Key, SiteCounts> sites{};
    uint64_t distinctBytes = 0;  // each launch's own, added up
    BlockLoads blockLoads{};
    uint64_t tensorProducts = 0;
};

}  // namespace primer::emulator
