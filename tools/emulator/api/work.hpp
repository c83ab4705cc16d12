// Carries out operations. Work runs as soon as it is given, unless it waits for the host: a kernel
// may wait for a flag, and a callback for a lock. Those run on a thread of their own, and while one
// is stuck, later work queues up behind it. Call these with the machine's lock held.
#pragma once

#include "model/operation.hpp"

namespace primer::emulator {

void runOrQueue(const std::shared_ptr<Operation>& operation, bool hostWillWait);

bool hasBacklog();
void waitForBacklog();

// Some programs sleep in place of waiting. By the time they wake, a GPU would have finished any
// work that is small enough for the emulator.
bool hasSleptSinceWork();

// Makes the devices ready for more work.
void recoverIfFaultWasRaised();

}  // namespace primer::emulator
