#include "scheduler/workers.hpp"

#include <sys/mman.h>

#include <atomic>

#include "model/address_space.hpp"
#include "model/fault.hpp"
#include "model/observer.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kGuardBytes = 64 << 10;

// A guard splits a mapping in two, and Linux allows a process about 65,000 of those.
constexpr size_t kMaxGuardedStacks = 8192;
std::atomic<size_t> stackCount{0};

}  // namespace

bool Workers::add() {
    // Stacks that all end at a multiple of 4 KiB would fight over the same cache lines.
    const size_t stagger = count_ % 64 * 320;
    auto* pages = static_cast<char*>(tryMapZeroed(kGuardBytes + stagger + kStackBytes));
    if (pages == nullptr) return false;
    madvise(pages, kGuardBytes + stagger + kStackBytes, MADV_NOHUGEPAGE);
    if (stackCount++ < kMaxGuardedStacks) mprotect(pages, kGuardBytes, PROT_NONE);
    Worker& worker = all_[count_++];
    worker.stack = pages + kGuardBytes + stagger;
    restart(worker);
    giveBack(worker);
    return true;
}

bool Workers::reserve(size_t count) {
    while (count_ < count) {
        if (!add()) return false;
    }
    return true;
}

Worker& Workers::addOrStop() {
    const Unwatched unwatched;
    if (!add()) stop("the emulator has no room for the stacks of a block's threads\n");
    return take();
}

void Workers::restart(Worker& worker) const {
    worker.context =
        boost::context::detail::make_fcontext(worker.stack + kStackBytes, kStackBytes, entry_);
}

}  // namespace primer::emulator
