// cpu-nvcc --check
#include <utility>

#include "checker/checks.hpp"
#include "counters/activity.hpp"
#include "emulator/checks.h"
#include "hooks/crashes.hpp"

namespace primer::emulator {

bool enableChecker() {
    static bool isEnabled = false;
    if (std::exchange(isEnabled, true)) return true;
    const Unwatched unwatched;
    static Timeline& timeline = *new Timeline;
    addKernelChecks(timeline);
    addBarrierChecks();
    addHostChecks(timeline);
    addErrorChecks();
    addWarnings();
    enableActivityReport();
    catchCrashes();
    return true;
}

}  // namespace primer::emulator
