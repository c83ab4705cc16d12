// What the layers above need from the scheduler.
#pragma once

#include <cstddef>

#include "emulator/kernel.h"
#include "model/address_space.hpp"
#include "model/running.hpp"

namespace primer::emulator {

inline thread_local Running running;

inline bool inKernel() {
    return running.stack != nullptr;
}

// Runs all blocks of the launch. Returns the error of a thread that failed, if one did.
cudaError_t runGrid(const Operation& operation);

// The rest are for the running GPU thread.

// Lets the other lanes of the warp catch up.
void stepWithWarp();

// Waits until it is this lane's turn to print.
void waitToPrint(device::PrintPlace place);

// As offerToLanes does, for a library function that the program called at `site`.
void meetLanes(unsigned mask, unsigned long long value, Site site);

// For an instruction that needs all 32 lanes. The first lane to go on gets every lane's `operands`,
// and does the work of all before it next waits. The others get null.
void* const* meetWholeWarp(const char* instruction, const void* operands, Site site);

// The thread is reading a value that it may be waiting for another thread to change.
void notePoll(const void* address, size_t bytes);

// Whether other blocks are running at this moment, on other cores.
bool hasCompany();

// Ends the thread where it stands. With an error, no further block starts.
[[noreturn]] void endThread(cudaError_t error = cudaSuccess);

}  // namespace primer::emulator
