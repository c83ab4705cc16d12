// Runs a launch whose blocks may all wait for each other, at grid.sync().
#pragma once

#include "scheduler/launch_run.hpp"

namespace primer::emulator {

// On one core: each block in turn runs up to the grid's next barrier.
void runCooperatively(LaunchRun& launch);

}  // namespace primer::emulator
