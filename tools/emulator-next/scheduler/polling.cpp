#include "scheduler/polling.hpp"

#include <cstring>

#include "model/fault.hpp"
#include "model/memory.hpp"
#include "model/observer.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

constexpr uint64_t kPollsUntilStuck = 10'000'000;

// A wild address must reach the checker before anything crashes on it.
uint64_t valueAt(const void* address, size_t bytes) {
    if (isObserved()) {
        const Region* region = memory().find(address);
        if (region == nullptr || !region->isLive() || !region->holds(address, bytes)) return 0;
    }
    if (bytes == sizeof(uint32_t)) return *static_cast<const volatile uint32_t*>(address);
    uint64_t value = 0;
    std::memcpy(&value, address, bytes < sizeof(value) ? bytes : sizeof(value));
    return value;
}

}  // namespace

bool Polling::shouldGiveWay(const void* address, size_t bytes) {
    const uint64_t value = valueAt(address, bytes);
    Poll& last = lastPolls_[running.thread];
    const bool isUnchanged = last.address == address && last.value == value;
    last = {address, value};
    if (!isUnchanged) {
        sawProgress();
    } else if (++fruitlessPolls_ % kPollsUntilStuck == 0) {
        considerHang();
    }
    return ++polls_ % (isUnchanged ? 16 : 4096) == 0;
}

void Polling::setStuck(bool isStuck) {
    if (isStuck != isStuck_) launch_->freeCores += isStuck ? -1 : 1;
    isStuck_ = isStuck;
    allWereStuck_ = false;
}

// A block on another core may yet change the value. One that has just done so and finished is the
// reason to look twice.
void Polling::considerHang() {
    if (!isStuck_) setStuck(true);
    if (launch_->error != cudaSuccess) endThread();
    const bool allAreStuck = launch_->freeCores == 0;
    if (allAreStuck && allWereStuck_) {
        const Unwatched unwatched;
        reportAndEnd({"endless wait",
                      callersFrom(nullptr),
                      {"The thread keeps reading a value that no running thread changes.",
                       "The emulator runs only a few blocks at a time, so none can wait for a "
                       "block that has not started, a later launch or the host."},
                      "split the work into two launches. A GPU does not promise to run blocks "
                      "together either.",
                      running});
    }
    allWereStuck_ = allAreStuck;
}

}  // namespace primer::emulator
