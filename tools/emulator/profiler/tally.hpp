// The counts for one kind of instruction, at one place or summed over many.
#pragma once

#include <array>
#include <cstdint>

namespace primer::emulator {

enum class Instruction : uint8_t {
    GlobalLoad,
    GlobalStore,
    GlobalAtomic,
    SharedLoad,
    SharedStore,
    SharedAtomic,
    Barrier,
    Shuffle
};

constexpr std::array kInstructionNames{"global load", "global store", "global atomic",
                                       "shared load", "shared store", "shared atomic",
                                       "barrier",     "shuffle"};

inline const char* nameOf(Instruction instruction) {
    return kInstructionNames[static_cast<size_t>(instruction)];
}

inline bool movesSectors(Instruction instruction) {
    return instruction == Instruction::GlobalLoad || instruction == Instruction::GlobalStore;
}

inline bool usesBanks(Instruction instruction) {
    return instruction >= Instruction::SharedLoad && instruction <= Instruction::SharedAtomic;
}

inline bool isAtomic(Instruction instruction) {
    return instruction == Instruction::GlobalAtomic || instruction == Instruction::SharedAtomic;
}

inline bool usesMemory(Instruction instruction) {
    return instruction < Instruction::Barrier;
}

struct Tally {
    uint64_t requests = 0;  // one each time that a warp runs the instruction
    uint64_t lanes = 0;     // the active ones of each request
    uint64_t sectors = 0;
    uint64_t usedBytes = 0;  // of those sectors
    uint64_t bankConflicts = 0;
    uint64_t collisions = 0;  // atomics on the same address as another lane of their request

    // A step is one sector, one pass of shared memory, one global atomic, or one barrier or
    // shuffle. Steps differ in time. They serve only to put lines and findings in order.
    uint64_t steps = 0;

    // The steps that a better kernel could do without, by cause.
    uint64_t scatteredSectors = 0;    // beyond those that neighbouring addresses would need
    uint64_t shortStrideSectors = 0;  // those of them that loads with a short stride cause
    uint64_t reloadedSectors = 0;     // that the block had already loaded
    uint64_t repeatedAtomics = 0;     // on a global address that the block had already updated
    double idleSteps = 0;             // the idle lanes' share of sparse requests

    void add(const Tally& other) {
        requests += other.requests;
        lanes += other.lanes;
        sectors += other.sectors;
        usedBytes += other.usedBytes;
        bankConflicts += other.bankConflicts;
        collisions += other.collisions;
        steps += other.steps;
        scatteredSectors += other.scatteredSectors;
        shortStrideSectors += other.shortStrideSectors;
        reloadedSectors += other.reloadedSectors;
        repeatedAtomics += other.repeatedAtomics;
        idleSteps += other.idleSteps;
    }
};

inline double ratio(double part, uint64_t whole) {
    return whole == 0 ? 0 : part / static_cast<double>(whole);
}

}  // namespace primer::emulator
