// The actions of the instructions through which threads know themselves, and work together.
#pragma once

#include "engine/step.hpp"

namespace primer::emulator::actions {

// special_registers.cpp
ptx::Action threadIndex(const ptx::Opcode& opcode);
ptx::Action launchShape(const ptx::Opcode& opcode);
ptx::Action laneRegister(const ptx::Opcode& opcode);
void blockRegister(Step& step);
void readClock(Step& step);
void frameAddress(Step& step);
void argumentsAddress(Step& step);

// cooperation.cpp
ptx::Action barrier(const ptx::Opcode& opcode);
void gridBarrier(Step& step);
void isGridCooperative(Step& step);
ptx::Action shuffle(const ptx::Opcode& opcode);
ptx::Action vote(const ptx::Opcode& opcode);
void match(Step& step);
void reduceLanes(Step& step);
void activeMask(Step& step);
void sleepBriefly(Step& step);

}  // namespace primer::emulator::actions
