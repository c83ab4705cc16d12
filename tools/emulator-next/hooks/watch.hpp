// The way from a hook to the observers.
#pragma once

#include "checker/shortcuts.hpp"
#include "model/observer.hpp"
#include "scheduler/scheduler.hpp"

// The last two members of an Access, in a function that the program has called.
#define PRIMER_WHERE __builtin_return_address(0), __builtin_dwarf_cfa()

namespace primer::emulator {

void observe(const Access& access);

// Host code did something that another host thread could be waiting for.
void noteHostSignal();

// This CPU thread's, once it has made an access.
inline thread_local AddressRange ownThreadLocals;

// Most accesses are to a thread's own variables, or to threadIdx and its kin.
PRIMER_INLINE bool isPrivate(const void* address) {
    return running.stackHolds(address) || ownThreadLocals.holds(address);
}

// A struct moves in one instruction only if it is aligned to its size; otherwise word by word.
inline size_t pieceOf(size_t bytes) {
    return bytes % 4 == 0 ? 4 : bytes % 2 == 0 ? 2 : 1;
}

PRIMER_INLINE void watchBulk(const void* address, size_t bytes, size_t alignment, Access::Kind kind,
                             Site site, const void* frame) {
    if (isPrivate(address) || bytes == 0) return;
    observe({static_cast<const char*>(address), bytes, alignment, kind, Access::Manner::Bulk,
             Atomic::Exchange, site, frame});
}

}  // namespace primer::emulator
