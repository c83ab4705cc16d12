// Carries out an operation.
#pragma once

#include <memory>

#include "engine/grid_run.hpp"
#include "model/operation.hpp"

namespace primer::emulator {

struct Job {
    // Returns false for a kernel that waits for the host, which needs another call later.
    bool advance(bool isHostWaiting);

    std::shared_ptr<Operation> operation;
    bool hostWillWait;
    std::unique_ptr<GridRun> kernel{};
};

}  // namespace primer::emulator
