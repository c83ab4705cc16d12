// The observers that make up the checker. Each lives until the program ends.
#pragma once

#include "checker/timeline.hpp"

namespace primer::emulator {

// Each GPU thread's loads, stores and shuffles.
void addKernelChecks(Timeline& timeline);

// Whether all threads of a block reach the same barrier.
void addBarrierChecks();

// Copies, fills and callbacks, and host code that touches CUDA's memory.
void addHostChecks(Timeline& timeline);

// Failed calls whose error the program never looks at.
void addErrorChecks();

// Captures, and the host memory that graphs use.
void addGraphChecks();

// Things that are legal, but hardly ever meant: in host code, and in a kernel's arithmetic.
void addWarnings();
void addFloatWarnings();

// With --keep-going, a thread that cannot go on is ended. What it leaves undone is no new fault.
inline bool hasLostThreads = false;

}  // namespace primer::emulator
