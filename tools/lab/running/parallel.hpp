// Shares numbered jobs among threads, and stops them in good order on Ctrl-C.
#pragma once

#include <cstddef>
#include <functional>

namespace primer::lab {

// Those that this process may use, which under Slurm are not all of the machine's.
unsigned usableCores();

// After a job throws, no more are started. The exception of the lowest such job comes out here.
void inParallel(size_t jobs, unsigned threads, const std::function<void(size_t)>& job);

// From then on, SIGINT, SIGTERM and SIGHUP only set a flag, so that temporary files are removed.
void catchInterruptions();
bool wasInterrupted();
void throwIfInterrupted();

}  // namespace primer::lab
