#include "libraries/device_access.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {

void watchAtomicLoad(const void* address, size_t bytes, Scope scope, const Origin& origin) {
    stepWithWarp();
    notePoll(address, bytes);
    // In shared memory the checker takes a volatile read for a missing barrier.
    if (isInSharedMemory(address)) {
        watchAtomic(address, bytes, Atomic::Conditional, scope, origin);
    } else {
        watch(address, bytes, Access::Kind::Read, origin, Access::Manner::Volatile);
    }
}

void beforeAtomicLoad(const void* address, size_t bytes, Scope scope) {
    if (inKernel()) watchAtomicLoad(address, bytes, scope, PRIMER_ORIGIN("an atomic load"));
}

}  // namespace primer::emulator
