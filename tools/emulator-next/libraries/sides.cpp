#include "emulator/sides.h"

#include "scheduler/scheduler.hpp"

namespace primer::emulator {

bool runsOnDevice() noexcept {
    return inKernel();
}

}  // namespace primer::emulator
