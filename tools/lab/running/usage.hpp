// What a process and all its descendants are using, from /proc. Linux's own limits are for one
// process or for a whole user, and neither fits a submission.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace primer::lab {

struct Usage {
    double cpuSeconds = 0;
    uint64_t memoryBytes = 0;
    uint64_t tasks = 0;  // processes and threads
    // No task is running, waiting for a CPU or a disk, or stopped by a signal.
    bool isAsleep = true;
};

// Stops counting once it is past `mostTasks`. A root that is still a fork of lab has lab's memory,
// and counts as using none.
Usage usageOfTree(pid_t root, uint64_t mostTasks);

uint64_t tasksOnMachine();

// How many processes Linux has killed since it started, because memory ran out.
uint64_t outOfMemoryKills();

}  // namespace primer::lab
