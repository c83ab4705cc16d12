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
};

// Stops counting once it is past `mostTasks`.
Usage usageOfTree(pid_t root, uint64_t mostTasks);

uint64_t tasksOnMachine();

}  // namespace primer::lab
