// What the tools need from the report layer, beyond the functions in model/fault.hpp.
#pragma once

#include <nlohmann/json.hpp>

#include "model/fault.hpp"

namespace primer::emulator {

// With its lines looked up. docs/checker.md has the keys, of which "text" is the printed report.
nlohmann::ordered_json faultAsJson(const Fault& fault);

inline bool isKeepingGoing = false;

// Prints the fault and goes on, even without --keep-going. The program's exit code will be 1.
void reportAndContinue(const Fault& fault);

// Has Python make the call when the library that it has called returns. Returns false if it cannot.
// A call that returns -1 has set an exception.
bool callWhenPythonResumes(int (*function)(void* unused));

// Set in a program that was built with -G, under gdb. Returns false if that thread has ended.
inline bool (*stopInGpuThread)(const Running& thread) = nullptr;

}  // namespace primer::emulator
