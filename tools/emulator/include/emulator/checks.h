// What cpu-nvcc adds to watched host code, for mistakes that no load or store reveals.
#pragma once

#include <type_traits>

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

// These follow each call of the runtime, or of a library, that is a statement by itself.
void resultIgnored();
void libraryResultIgnored();

// Stands for a cudaGetLastError() that is a statement by itself.
void discardLastError();

// Comes before a call of cudaMemset with a float, which it would cut down to a byte.
void noteFloatFill(double value);

// For a harness that is about to read the last error itself: that does not excuse the program.
void reportIgnoredErrors();

}  // namespace emulator
}  // namespace primer

#ifdef PRIMER_EMULATOR_CHECK
// Macros, because with an overload a program could not pass cudaMemset to a template.
#define cudaMemset(...) cudaMemsetWatched(__VA_ARGS__)
#define cudaMemsetAsync(...) cudaMemsetAsyncWatched(__VA_ARGS__)

template <typename T>
PRIMER_INLINE cudaError_t cudaMemsetWatched(void* to, T value, size_t bytes) {
    if (std::is_floating_point<T>::value) primer::emulator::noteFloatFill(double(value));
    return (cudaMemset)(to, int(value), bytes);
}
template <typename T>
PRIMER_INLINE cudaError_t cudaMemsetAsyncWatched(void* to, T value, size_t bytes,
                                                 cudaStream_t stream = nullptr) {
    if (std::is_floating_point<T>::value) primer::emulator::noteFloatFill(double(value));
    return (cudaMemsetAsync)(to, int(value), bytes, stream);
}
#endif
