// The counts as a reader wants them: by kernel and by source line, with totals and findings.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "profiler/costs.hpp"
#include "profiler/kernel_counts.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {

struct LineKey {
    SourceLine place;
    Instruction instruction;

    bool operator<(const LineKey& other) const {
        return std::tie(place.file, place.line, instruction) <
               std::tie(other.place.file, other.place.line, other.instruction);
    }
};

struct LineCounts {
    Tally all;
    Tally unmerged;  // without the accesses that nvcc may merge into wider ones
};

// Those of one kernel, or of several together.
struct Counts {
    std::map<LineKey, LineCounts> lines;
    uint64_t launches = 0;
    uint64_t distinctBytes = 0;
    uint64_t tensorProducts = 0;

    void add(const Counts& other);

    Tally sum(Instruction instruction) const;
    Tally sum(bool (*isWanted)(Instruction)) const;

    uint64_t bytesMoved() const { return sum(movesSectors).sectors * kSectorBytes; }
    uint64_t bankConflicts() const {  // of loads and stores
        return sum(Instruction::SharedLoad).bankConflicts +
               sum(Instruction::SharedStore).bankConflicts;
    }
};

// How many of a launch's warps one multiprocessor can hold at once, if registers set no limit.
struct Occupancy {
    uint64_t sharedBytesPerBlock = 0;
    int blocksByThreads = 0;
    int blocksBySharedMemory = 0;
    int blocks = 0;
    double percent = 0;
    const char* limitedBy = "";
};

struct KernelProfile {
    std::string name;
    LaunchShape largest;
    SourceLine launchedAt;
    Occupancy occupancy;  // of the largest launch
    Counts counts;
    BlockLoads blockLoads;
    bool isLibrary;
};

struct Finding {
    const char* id;
    const char* lesson;  // a folder of samples/
    std::string kernel;
    SourceLine place;
    double wastedSteps;
    std::string what;
    std::string fix;
};

struct Profile {
    std::vector<KernelProfile> kernels;  // in the order of their first launches
    Counts total;
    std::vector<Finding> findings;
};

Profile profileOf(const std::vector<const KernelCounts*>& kernels);

// Each look-up starts a program, so this does all the kernels' sites, and more `sites`, in one.
// The answers are remembered.
void lookUpLines(const std::vector<const KernelCounts*>& kernels, std::vector<Site> sites = {});

// A site's line, under a stand-in name if it has none.
SourceLine placeOf(Site site);

}  // namespace primer::emulator
