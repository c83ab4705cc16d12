// cpu-nvcc --check
#include <sstream>

#include "api/call.hpp"
#include "checker/accumulator_checks.hpp"
#include "checker/barrier_checks.hpp"
#include "checker/error_checks.hpp"
#include "checker/float_warnings.hpp"
#include "checker/graph_checks.hpp"
#include "checker/host_checks.hpp"
#include "checker/kernel_checks.hpp"
#include "checker/tensor_bounds.hpp"
#include "checker/unset_values.hpp"
#include "checker/warnings.hpp"
#include "emulator/checks.h"
#include "report/activity.hpp"

namespace primer::emulator {

template <typename... Checks>
static void addChecks() {
    (addObserver(&lasting<Checks>()), ...);
}

bool enableChecker() {
    static bool isEnabled = false;
    if (std::exchange(isEnabled, true)) return true;
    const MachineLock lock;
    addChecks<TensorBounds, KernelChecks, MbarrierChecks, AsyncWork, AccumulatorChecks,
              BarrierChecks, HostChecks, UnsetValues, ErrorChecks, EscapedLaunches, FreedHostMemory,
              TimerWarning, LeakWarning, FloatWarnings>();
    enableActivityReport();
    catchCrashes();
    return true;
}

void noteFloatFill(double value) {
    const MachineLock lock;
    if (value == 0 || !faults::isFirst(PRIMER_SITE)) return;
    std::ostringstream text;
    text << "cudaMemset sets each byte to the same integer, so no element becomes " << value << ".";
    report({FaultId::FloatGivenToMemset,
            callersFrom(PRIMER_SITE),
            {text.str()},
            "fill the array with a kernel, or copy it from the host."});
}

}  // namespace primer::emulator
