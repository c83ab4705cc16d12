// Runs a program that may never stop, or may take all the memory or processes that it can.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "lab/content/lab.hpp"
#include "support/process.hpp"

namespace primer::lab {

struct Budget {
    double cpuSeconds;
    uint64_t memoryBytes;
    uint64_t tasks;
    bool mapsGpu;  // the driver reserves far more addresses than it uses
    uint64_t fileBytes = kCaseLimits.fileBytes;

    // How long it may sleep, with every one of its threads waiting for something.
    double idleSeconds = std::max(10.0, 5 * cpuSeconds);

    // How long the machine may take to give it its CPU time. This one is no limit on the program.
    double clockSeconds = 60 + 10 * cpuSeconds;
};

constexpr uint64_t kGiB = 1 << 30;
constexpr Budget kCompileBudget{30, 2 * kGiB, 64, false};

struct Ending : support::Outcome {
    enum class Overrun { None, Time, Idle, Memory, Tasks, Clock };

    Budget budget{};
    Overrun overrun = Overrun::None;  // why it was stopped

    // Completes "The program ...".
    std::string overrunText() const;
};

// Throws if lab is interrupted meanwhile, so that no mark rests on a run that was cut short.
Ending runWithin(const Budget& budget, support::Command command,
                 const std::function<void()>& meanwhile);

// What a process and all its descendants are using, from /proc. Linux's own limits are for one
// process or for a whole user, and neither fits a submission.
struct Usage {
    double cpuSeconds = 0;
    uint64_t memoryBytes = 0;
    uint64_t tasks = 0;  // processes and threads
    // No task is running, waiting for a CPU or a disk, or stopped by a signal.
    bool isAsleep = true;
};

// Stops counting once it is past `mostTasks`. A fork that is about to start another program, as
// lab's and the emulator's are, counts as using no memory.
Usage usageOfTree(pid_t root, uint64_t mostTasks);

}  // namespace primer::lab
