// Work runs as soon as it is given, with one exception. A callback may wait for the host, for
// instance for a lock that the host holds. So callbacks run on a thread of their own, and while one
// is stuck, later work queues up behind it. Call these with the machine's lock held.
#pragma once

#include <memory>

#include "model/operation.hpp"

namespace primer::emulator {

void runOrQueue(const std::shared_ptr<Operation>& operation, bool hostWillWait);

bool hasBacklog();
void waitForBacklog();

}  // namespace primer::emulator
