// How a lab's harness tells the emulator which call it is marking. See counters/marked_call.cpp.
#pragma once

#include <cstddef>

namespace primer {
namespace emulator {

// Call it for each argument in turn, once the argument has its first values.
void noteMarkedArgument(const void* data, size_t bytes);

void beginMarkedCall();
void endMarkedCall();

}  // namespace emulator
}  // namespace primer
