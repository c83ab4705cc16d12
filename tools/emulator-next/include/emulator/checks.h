// What cpu-nvcc adds to watched host code, for mistakes that no load or store reveals.
#pragma once

#include "api.h"

namespace primer {
namespace emulator {

// Any file compiled with --check or --profile turns that tool on, so linking needs no flag.
bool enableChecker();
bool enableCounters();
bool keepGoing();
#ifdef PRIMER_EMULATOR_CHECK
static const bool kCheckerEnabled = enableChecker();
#endif
#ifdef PRIMER_EMULATOR_KEEP_GOING
static const bool kKeepsGoing = keepGoing();
#endif
#ifdef PRIMER_EMULATOR_PROFILE
static const bool kCountersEnabled = enableCounters();
#endif

// Follows each CUDA call that is a statement by itself.
void resultIgnored();

// Stands for a cudaGetLastError() that is a statement by itself.
void discardLastError();

// Comes before a call of cudaMemset with a float, which it would cut down to a byte.
void noteFloatFill(double value);

// For a harness that is about to read the last error itself: that does not excuse the program.
void reportIgnoredErrors();

}  // namespace emulator
}  // namespace primer
