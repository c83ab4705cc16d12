// Runs the threads of one block on one CPU thread, switching between them where they wait.
#pragma once

#include <cstddef>

#include "emulator/kernel.h"

namespace primer::emulator {

constexpr unsigned kMaxThreads = 1024;
constexpr unsigned kLanes = warpSize;
constexpr size_t kStackBytes = 1 << 20;

struct Running {
    const Kernel* kernel = nullptr;
    const Launch* launch = nullptr;
    unsigned long long block = 0;  // counted x first, then y, then z
    unsigned thread = 0;           // likewise
    const char* stack = nullptr;   // the low end of the thread's; null between threads
};

inline thread_local Running running;

inline bool inKernel() {
    return running.stack != nullptr;
}

// Thrown in device code to end the running thread.
struct ThreadStopped {};

// Runs `running.kernel` for blockIdx.
void runBlock();

// Lets the other lanes of the warp catch up.
void stepWithWarp();

// The thread is reading a value that it may be waiting for another thread to change.
void notePoll(const void* address, size_t bytes);

template <typename Visit>
void forEachLane(unsigned lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(__builtin_ctz(lanes)));
}

}  // namespace primer::emulator
