// cpu-nvcc --check
#include <utility>

#include "api/crashes.hpp"
#include "checker/checks.hpp"
#include "emulator/checks.h"
#include "report/activity.hpp"

namespace primer::emulator {

bool enableChecker() {
    static bool isEnabled = false;
    if (std::exchange(isEnabled, true)) return true;
    const Unwatched unwatched;
    addKernelChecks();
    addPendingCopies();
    addBarrierChecks();
    addHostChecks();
    addUnsetValues();
    addErrorChecks();
    addGraphChecks();
    addWarnings();
    addFloatWarnings();
    enableActivityReport();
    catchCrashes();
    return true;
}

}  // namespace primer::emulator
