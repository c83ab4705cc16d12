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

// Set in a program that was built with -G, under gdb. Returns false if that thread has ended.
inline bool (*stopInGpuThread)(const Running& thread) = nullptr;

}  // namespace primer::emulator
