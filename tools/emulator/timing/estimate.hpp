// From what a launch asks of the card to the time that it takes. docs/time-model.md explains it.
#pragma once

#include "model/operation.hpp"
#include "timing/demand.hpp"

namespace primer::emulator {

inline uint64_t threadsIn(const Grid& grid) {
    return volumeOf(grid.blocks) * volumeOf(grid.threads);
}

// What each thread of a kernel needs.
struct ThreadSize {
    double registers = 0;
    double localBytes = 0;
};

ThreadSize threadSizeOf(const Kernel& kernel);

// How a launch's blocks lie on the card.
struct Placing {
    // `copies` of the grid are launched as one.
    Placing(const Grid& grid, ThreadSize thread, double copies = 1);

    double residentWarps() const { return residentBlocks * warps; }

    double blocks;
    double warps;            // of a block
    double registers;        // of a thread
    double localBytes;       // of a thread
    double multiprocessors;  // that get any block
    double mostBlocks;       // that one of them gets
    double blockLimit;       // that one can hold at once
    double residentBlocks;   // that it does hold
    double l1Bytes;          // what their shared memory leaves
};

// What the sampled blocks have shown.
struct Measurement {
    ThreadSize thread;
    LoopCounts loops;      // of all blocks
    Demand block{};        // an average one
    Demand longestWarp{};  // of that block
    Demand turn{};         // what each further turn of a loop adds to a warp

    // How much of the arrays the whole launch can have reached.
    double readBytes = 0;
    double writtenBytes = 0;
    double usedBytes = 0;

    // The busiest queue's share of all atomics, of those queues that several blocks use.
    double contention = 0;
};

enum Limit {
    kLaunch,
    kIssue,
    kFp32,
    kFp64,
    kSpecial,
    kTensor,
    kL1,
    kL2,
    kDram,
    kAtomics,
    kLatency,
    kLimitCount
};

// In microseconds: how long the launch would take if that one thing limited it.
using Limits = std::array<double, kLimitCount>;

struct Estimate {
    ThreadSize thread;
    Limits limits{};
    double overlap = 1;
    double microseconds = 0;
    double microsecondsIfFull = 0;  // its part in a grid so large that every multiprocessor is full
    double flops = 0;
    double bytes = 0;  // that it reads and writes, each counted once
    double instructions = 0;
    double shareOfCard = 1;  // of its multiprocessors

    // The time without the fixed cost of a launch.
    double busyMicroseconds() const;

    // For a later launch.
    void add(const Estimate& other);
};

// `overlap` is 1 if a multiprocessor does nothing while a warp waits, and more if it does.
double microsecondsFor(const Limits& limits, double overlap, double fixedCost);

Estimate estimateOf(const Grid& grid, const Measurement& sample, const LoopCounts& loops);

// For work that is no kernel of the program's, such as a copy within the device.
double microsecondsToMove(double readBytes, double writtenBytes);

}  // namespace primer::emulator
