// The observers that make up the checker. Each lives until the program ends.
#pragma once

#include "checker/faults.hpp"
#include "checker/shadow.hpp"
#include "checker/timeline.hpp"

namespace primer::emulator {

void addKernelChecks();   // each GPU thread's loads, stores and shuffles
void addPendingCopies();  // cp.async
void addBarrierChecks();
void addHostChecks();   // copies, fills, callbacks and the host's own accesses
void addErrorChecks();  // failed calls whose error the program never looks at
void addUnsetValues();
void addGraphChecks();

// Things that are legal, but hardly ever meant: in host code, and in a kernel's arithmetic.
void addWarnings();
void addFloatWarnings();

// harmless_reads.cpp: whether an instruction may rightly read what has no value.
bool isInCub(Site site);
bool isPartOfStructCopy(Site load, const Kernel& kernel);

// With --keep-going, a thread that cannot go on is ended. What it leaves undone is no new fault.
inline bool hasLostThreads = false;

}  // namespace primer::emulator
