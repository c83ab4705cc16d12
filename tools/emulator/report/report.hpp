// What the checker needs from the report layer, beyond the functions in model/fault.hpp.
#pragma once

#include "model/fault.hpp"

namespace primer::emulator {

inline bool isKeepingGoing = false;

// Prints the fault and goes on, even without --keep-going. The program's exit code will be 1.
void reportAndContinue(const Fault& fault);

// Set in a program that was built with -G, under gdb. Returns false if that thread has ended.
inline bool (*stopInGpuThread)(const Running& thread) = nullptr;

}  // namespace primer::emulator
