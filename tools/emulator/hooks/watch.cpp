#include "hooks/watch.hpp"

#include "api/call.hpp"

namespace primer::emulator {

void observe(const Access& access) {
    if (!isObserved() || Unwatched::depth > 0 || access.bytes == 0) return;
    notify(&Observer::hostAccessed, access, memory().find(access.address), runningCallback);
}

// A callback that signals tells the host that its stream has got this far.
void noteHostSignal() {
    if (runningCallback == nullptr || Unwatched::depth > 0) return;
    const Unwatched unwatched;
    const MachineLock lock;
    machine().order.hostWaits(runningCallback->clock);
}

}  // namespace primer::emulator
