// The actions of the instructions that use memory.
#pragma once

#include "engine/step.hpp"

namespace primer::emulator::actions {

// loads_and_stores.cpp
ptx::Action load(const ptx::Opcode& opcode);
void loadArgument(Step& step);
ptx::Action store(const ptx::Opcode& opcode);
ptx::Action convertAddress(const ptx::Opcode& opcode);
void testAddressSpace(Step& step);
void doNothing(Step& step);

// atomics.cpp
ptx::Action atomic(const ptx::Opcode& opcode);
ptx::Action memoryFence(const ptx::Opcode& opcode);

// async_copies.cpp
void copyAsync(Step& step);
void commitCopies(Step& step);
void waitForCopies(Step& step);

// mbarrier.cpp
void initialiseMbarrier(Step& step);
void arriveAtMbarrier(Step& step);
void arriveAfterCopies(Step& step);
void testMbarrier(Step& step);

}  // namespace primer::emulator::actions
