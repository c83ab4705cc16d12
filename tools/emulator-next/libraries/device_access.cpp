#include "libraries/device_access.hpp"

#include "model/fault.hpp"
#include "model/memory.hpp"
#include "model/traffic.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {

void watch(const void* address, size_t bytes, Access::Kind kind, const Origin& origin,
           Access::Manner manner) {
    if (!isObserved() || running.stackHolds(address)) return;
    const size_t piece = bytes & -bytes;  // the largest power of two that divides it
    noteKernelAccess({static_cast<const char*>(address), bytes, piece, kind, manner,
                      Atomic::Exchange, origin.site, origin.frame},
                     memory().find(address), running.thread);
}

void watchAtomic(const void* address, size_t bytes, Atomic kind, Scope scope,
                 const Origin& origin) {
    if (!isObserved()) return;
    noteKernelAccess({static_cast<const char*>(address), bytes, bytes, Access::Kind::Atomic,
                      Access::Manner::Plain, kind, origin.site, origin.frame, scope},
                     memory().find(address), running.thread);
}

void refuse(const Origin& origin, const char* title, const Text& what, const Text& fix) {
    notify(&ThreadObserver::threadPaused);  // the checker may already know the cause
    const Unwatched unwatched;
    reportAndEnd({title, callersFrom(origin.site), {what}, fix, running});
}

void requireKernel(const Origin& origin) {
    if (!inKernel())
        stop("error: " + std::string(origin.function) +
             " is for kernels, but the host called it\n");
}

void requireAligned(const void* address, size_t alignment, const Origin& origin) {
    const size_t excess = reinterpret_cast<uintptr_t>(address) % alignment;
    if (excess == 0) return;
    const Unwatched unwatched;
    refuse(origin, "misaligned access",
           std::string(origin.function) + " needs an address that is a multiple of " +
               std::to_string(alignment) + " bytes here. This one is " + std::to_string(excess) +
               " bytes past such a multiple.",
           "make the offset, and the length of each row with its padding, multiples of that size.");
}

void requireShared(const void* address, const Origin& origin) {
    if (isInSharedMemory(address)) return;
    const Unwatched unwatched;
    refuse(origin, "not a shared address",
           std::string(origin.function) + " needs an address in shared memory, and this is none.",
           "point it at a __shared__ array. For PTX, convert the pointer with "
           "__cvta_generic_to_shared first: a cast to a 32-bit integer is not enough.");
}

}  // namespace primer::emulator
