#include "hooks/watch.hpp"

#include "api/call.hpp"
#include "model/memory.hpp"
#include "model/program_image.hpp"
#include "model/traffic.hpp"

namespace primer::emulator {

void observe(const Access& access) {
    if (!isObserved() || Unwatched::depth > 0) return;
    if (ownThreadLocals.bytes == 0) {
        const Unwatched unwatched;
        ownThreadLocals = threadLocals();
        if (ownThreadLocals.holds(access.address)) return;
    }
    Region* region = memory().find(access.address);
    if (inKernel()) {
        noteKernelAccess(access, region, running.thread);
    } else if (region != nullptr ||
               (!access.writes() && shortcuts.mayBeUnwritten(access.address))) {
        notify(&Observer::hostAccessed, access, region, runningCallback);
    }
}

// A callback that signals tells the host that its stream has got this far.
void noteHostSignal() {
    if (runningCallback == nullptr || Unwatched::depth > 0) return;
    const Unwatched unwatched;
    const MachineLock lock;
    machine().order.hostWaits(runningCallback->clock);
}

}  // namespace primer::emulator
