// Turns __shared__, __device__ and __constant__ variables into references to emulated memory.
#pragma once

#include <string>

#include "rewriter/declarations.hpp"

namespace primer::emulator {

// __shared__ float tile[32];  becomes  typedef float T[32]; static thread_local T& tile = ...;
// `bytesSoFar` is the sum, as C++, of the sizes that count towards the same limit; it is extended.
void rewriteSharedVariables(Tokens& tokens, const Declaration& declaration,
                            std::string& bytesSoFar);

// __device__ int n = 7;  becomes  static int initial = 7; static thread_local auto& n = ...;
void rewriteDeviceVariables(Tokens& tokens, const Declaration& declaration);

}  // namespace primer::emulator
