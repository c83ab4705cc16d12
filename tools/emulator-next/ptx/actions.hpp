// The instructions that reach beyond a thread's own registers.
#pragma once

#include "ptx/execution.hpp"

namespace primer::emulator::ptx {

// Memory
char* addressIn(const Execution& x, size_t operand, bool isShared);
Scope scopeOf(const Execution& x);
void convertAddress(const Execution& x);
void load(const Execution& x);
void store(const Execution& x);
void update(const Execution& x, size_t addressOperand);
void startCopy(const Execution& x);

// The warp
void loadMatrices(const Execution& x);
void multiply(const Execution& x, int depth);
void shuffleLanes(const Execution& x);
void vote(const Execution& x);

}  // namespace primer::emulator::ptx
